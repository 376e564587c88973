"""Each method against its peers. A module's `races(data)` yields a `Race` for each comparison."""
