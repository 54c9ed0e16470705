"""What history says about a change that is in hand. Only what the change's base holds is evidence."""
