"""Pure functions from a file's path and content to the entities in it. The entry point is `parse.py`."""
