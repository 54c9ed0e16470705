"""The Model Context Protocol server. Each call is answered in a process of its own that is held to limits."""
