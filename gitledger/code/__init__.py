"""Pure judgements about source code: what a patch amounts to, and which functions and tests a file has."""
