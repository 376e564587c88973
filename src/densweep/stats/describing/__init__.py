"""What each cluster is, in the table's own units."""
