"""Files: what each commit does to them, what a patch amounts to, and which changes are to one file."""
