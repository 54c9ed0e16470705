"""Bug fixes: listing them, and their patches. The rules that find them are in `sql/fixes`."""
