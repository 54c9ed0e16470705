"""The deep layer `functions`: the named functions that each commit changes."""
