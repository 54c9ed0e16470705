"""Tasks, specs and decisions kept in git: their versions, their events, and the board."""
