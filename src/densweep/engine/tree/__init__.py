"""The k-d tree, and the searches that walk it."""
