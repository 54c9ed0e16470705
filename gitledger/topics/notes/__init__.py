"""Writes release notes, and finds the first releases that ship a commit or a copy of it."""
