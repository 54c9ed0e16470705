"""Readers for the tools with which projects write their own release notes. `common.py` has their interface."""
