"""The Model Context Protocol server. A tool runs its command, in a process of its own that is held to limits."""
