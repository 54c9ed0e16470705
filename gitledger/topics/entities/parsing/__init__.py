"""Pure functions from a file's path and content to the entities in it. `parse.py` is the way in."""
