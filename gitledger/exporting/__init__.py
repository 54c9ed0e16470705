"""Exports that send only what has changed.

Old rows change too, so no log of new ones would do. The consumer's state holds each row's key and a digest of the row.
Comparing those with the rows of now gives the changes of any view or query, whatever has happened in between.
"""
