"""Running the other methods, and setting them side by side."""
