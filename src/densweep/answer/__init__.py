"""The answer: the grouping that a table supports best, by whichever method. See docs/answer.md."""
