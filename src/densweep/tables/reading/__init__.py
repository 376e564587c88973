"""From the bytes of a file to the rows and columns of the table in it."""
