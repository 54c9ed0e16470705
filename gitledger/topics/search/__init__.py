"""Finding commits, files and entities by words."""
