"""Exact DBSCAN: search once, cut many times. docs/engine.md explains the steps."""
