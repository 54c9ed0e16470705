"""What a commit's message says: its title and type, and the issues, commits and ids that it names."""
