"""Commits and refs: their facts, the graph that they form, and how the refs move."""
