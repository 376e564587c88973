PYTHON ?= python3
JOBS ?= all
BIN := .venv/bin
UV := $(BIN)/uv
UV_VERSION := 0.14.0
INSTALLED := .venv/installed

.PHONY: all test test-browser test-system test-cluster test-versions lint format benchmark lock

# Snakemake, with a progress bar. Its log goes to results/snakemake.log.
all: $(INSTALLED)
	$(BIN)/python -m densweep.cli.make --cores $(JOBS)

test: lint
	$(BIN)/pytest -n auto

# Needs Chromium on the PATH.
test-browser: $(INSTALLED)
	$(UV) pip install --quiet --python .venv --constraint requirements.lock playwright
	$(BIN)/pytest tests/browser

# Faults and installs: slow, because each test runs a whole study.
test-system: $(INSTALLED)
	$(BIN)/pytest -n auto tests/system

# Needs root, and Debian's slurm-wlm, munge and iproute2.
test-cluster: $(INSTALLED)
	$(UV) pip install --quiet --python .venv --constraint requirements.lock snakemake-executor-plugin-slurm
	$(BIN)/pytest tests/cluster

# A study at the lowest and at the newest versions that pyproject.toml allows.
test-versions: $(INSTALLED)
	$(BIN)/pytest -n 2 --dist load tests/versions

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/mypy

format: $(INSTALLED)
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
	$(BIN)/snakefmt Snakefile workflow

benchmark: $(INSTALLED)
	$(UV) pip install --quiet --python .venv --constraint requirements.lock --editable '.[benchmark,browser]'
	$(BIN)/python benchmarks/report.py $(if $(DATA),--data '$(DATA)')

# After a change to the dependencies in pyproject.toml.
lock: $(UV)
	$(UV) pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		--all-extras --output-file requirements.lock pyproject.toml

$(UV):
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "densweep needs Python 3.11 or later")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv==$(UV_VERSION)

# Without compiled bytecode, every job starts several times slower.
$(INSTALLED): requirements.lock pyproject.toml | $(UV)
	$(UV) pip install --quiet --python .venv --compile-bytecode --constraint requirements.lock --editable '.[dev]'
	$(BIN)/python -m compileall -q src
	touch $@
