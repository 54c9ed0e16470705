"""Judging what a commit is. `verdict.judge` is the way in. Nothing here reads git or the ledger."""
