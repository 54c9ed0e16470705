"""The command `show`, which explains one commit, file, person or other thing. Each kind has a file in `sql/show`."""
