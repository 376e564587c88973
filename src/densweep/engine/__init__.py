"""Exact DBSCAN: search once, cut many times. docs/architecture.md explains the steps."""
