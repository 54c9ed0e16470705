"""Typed answers from an open ledger. The library, the commands and the report all ask here."""
