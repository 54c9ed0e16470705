"""Releases: their tags, series and packages, and the commits that each contains."""
