"""Files: their roles and languages, what kind of change each patch makes, and their identity through renames."""
