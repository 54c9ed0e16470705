"""The Model Context Protocol server. Each call runs in its own process, with limits on time, memory and output."""
