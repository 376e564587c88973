"""Running one script as a job."""
