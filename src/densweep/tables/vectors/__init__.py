"""Rows that are vectors: in one column, in many numbered columns, or in a sparse matrix."""
