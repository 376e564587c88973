"""What `by`, `time` and `weight` change in a study, and clusters as places."""
