"""The reference study: a published lesson on density-based clustering, from its recipe."""
