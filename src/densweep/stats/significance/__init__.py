"""Whether what was found is more than chance."""
