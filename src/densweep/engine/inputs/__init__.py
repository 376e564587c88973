"""Reading what users pass: arrays, and data frames of any library."""
