"""Explaining one thing. Each kind of thing has its statements in its own file of `sql/show`."""
