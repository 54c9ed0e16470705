"""One writer for each output format. Each escapes text from a repository, so that it cannot act as markup or code."""
