"""Release notes, and the first releases that bring a change or a copy of it."""
