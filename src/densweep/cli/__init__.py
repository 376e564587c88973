"""The `densweep` command. It launches the same Snakefile that `snakemake` does."""
