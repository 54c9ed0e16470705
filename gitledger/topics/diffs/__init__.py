"""Every line that a commit adds or removes."""
