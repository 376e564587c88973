"""Choosing a setting, and testing whether its clusters are real."""
