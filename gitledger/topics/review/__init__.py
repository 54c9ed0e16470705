"""Reviews a proposed change against history. Only the change's base and its ancestors count as evidence."""
