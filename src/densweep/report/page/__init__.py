"""report.html, and the data behind its explorer."""
