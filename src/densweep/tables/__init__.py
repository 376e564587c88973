"""Reading a user's table, choosing and scaling its columns, and writing it back."""
