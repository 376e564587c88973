"""Sentences that change how a result should be read."""
