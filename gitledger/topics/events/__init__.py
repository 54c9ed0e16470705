"""What each update saw happen, for other systems to follow."""
