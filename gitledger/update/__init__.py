"""Bringing a ledger up to date, and checking it. `indexer.py` has one update from top to bottom."""
