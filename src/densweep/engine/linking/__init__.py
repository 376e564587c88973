"""From neighbours to the hierarchy of clusters."""
