"""Pure functions: changes to paths, to the files that they belong to."""
