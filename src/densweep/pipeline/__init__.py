"""The driver on files: what Snakemake and the command need to run a study as cached jobs."""
