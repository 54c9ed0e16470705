"""Commits and refs: what git says about them, the commit graph, and how the refs move between updates."""
