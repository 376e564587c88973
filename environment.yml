# Conda supplies Python. pip installs the dependencies that pyproject.toml declares, Snakemake
# among them, at the versions in requirements.lock.
name: densweep
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python >=3.11,<3.14
  - pip
  - pip:
      - --constraint requirements.lock
      - --editable .
