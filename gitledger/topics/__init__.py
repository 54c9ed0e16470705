"""What gitledger knows, by topic. Each has its extraction, its upkeep, its questions and its text."""
