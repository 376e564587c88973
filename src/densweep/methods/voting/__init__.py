"""What `peaks` and `ellipsoids` share: their rows, their vote, and the labelling of other rows."""
