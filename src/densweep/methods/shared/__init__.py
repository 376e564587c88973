"""What methods of several families use. Start with `method` and `registry`."""
