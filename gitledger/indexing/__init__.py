"""The steps of an update, between git and the store."""
