"""Feature groups. The rules that form them are in `sql/features`."""
