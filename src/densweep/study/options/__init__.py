"""A study's options. These models are the one home of their names and defaults."""
