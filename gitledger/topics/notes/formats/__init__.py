"""The ways in which projects write their own release notes. `common.py` has what each of them offers."""
