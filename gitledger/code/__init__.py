"""Pure judgements about source code: what a patch amounts to."""
