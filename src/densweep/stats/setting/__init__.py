"""Which eps and MinPts to recommend."""
