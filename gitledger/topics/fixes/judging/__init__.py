"""Classifies a commit as a fix, a feature and so on. The entry point is `verdict.judge`.

Fixed rules (`rulings.py`) come first, and a logistic regression decides what they leave open. A cue is a pattern of
wording, and a sign is one input of that regression. Nothing here reads git or the ledger.
"""
