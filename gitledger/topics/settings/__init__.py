"""The settings, as rows that the other topics can read without a repository."""
