"""Explaining one thing. Each kind of thing has its statements in its own topic's `show.sql`."""
