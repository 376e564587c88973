"""The parts of the `graph` method."""
