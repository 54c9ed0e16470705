"""One writer for each format. Text from a repository stays text in all of them."""
