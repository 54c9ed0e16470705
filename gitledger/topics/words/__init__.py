"""Finding the commits in which a string came or went."""
