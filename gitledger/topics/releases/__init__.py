"""Releases: which tags are releases, what each shipped, and its notes."""
