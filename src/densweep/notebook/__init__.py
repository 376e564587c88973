"""The driver in memory, and the `Study` that `analyze` and `load` return."""
