"""Bug fixes: judging which commits are fixes, finding their copies, and listing them with their patches."""
