"""A study: its configuration, its files, and the plumbing of its jobs."""
