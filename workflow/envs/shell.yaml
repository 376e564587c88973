# All that a job takes from conda under `--sdm conda`. Its Python is the one that runs Snakemake,
# since the Snakefile itself imports densweep; environment.yml builds that one.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - bash
