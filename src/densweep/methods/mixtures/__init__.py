"""The parts of `ellipsoids`: fitting mixtures, searching among them, and merging components."""
