"""Clusters of latitudes and longitudes as places: their units, summaries and outlines."""
