"""The decisions that come before scaling: which columns to cluster, and which cells to doubt."""
