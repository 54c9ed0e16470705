"""What gitledger knows, by topic. Each has the code that extracts, derives, queries and renders its data."""
