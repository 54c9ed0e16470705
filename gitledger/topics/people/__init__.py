"""People: their names and e-mail addresses after the mailmap, and which of those belong to the same person."""
