"""Exports that send only the rows that have changed since the last export.

A log of new rows would not do, because old rows change too. Instead, a state file holds the key and a digest of each
row that was sent. Comparing it with the current rows gives the changes of any view or query, whatever has happened
since.
"""
