"""People: names and addresses after the mailmap, and which of them are one human."""
