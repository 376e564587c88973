"""Imports point one way, so that each layer can be read without those above it."""

import subprocess
import sys

import pytest

from densweep.pipeline.digests import imported_by
from densweep.sources import PACKAGE

# Each part may import itself and those before it.
LAYERS = [
    "errors",
    "sources",
    "engine",
    "tables",
    "density",
    "places",
    "stats",
    "methods",
    "answer",
    "lesson",
    "study",
    "report",
    "pipeline",
    "notebook",
    "api",
    "cli",
]
MODULES = [path for path in sorted(PACKAGE.rglob("*.py")) if path != PACKAGE / "__init__.py"]


def layer(path):
    return LAYERS.index(path.relative_to(PACKAGE).parts[0].removesuffix(".py"))


@pytest.mark.parametrize("name", LAYERS)
def test_no_module_imports_from_a_higher_layer(name):
    own = [module for module in MODULES if LAYERS[layer(module)] == name]
    assert own
    assert [(m, used) for m in own for used in imported_by(m) if layer(used) > layer(m)] == []


def test_imports_are_seen_inside_functions_too():
    assert PACKAGE / "engine/compiling/lanes_llvm.py" in imported_by(
        PACKAGE / "engine/compiling/jit.py"
    )


def test_no_method_imports_another():
    methods = set(PACKAGE.glob("methods/*.py"))
    assert [path for path in PACKAGE.glob("methods/**/*.py") if imported_by(path) & methods] == []


@pytest.mark.parametrize("module", ["cli.commands", "pipeline.hooks"])
def test_neither_the_command_nor_the_snakefile_waits_for_a_heavy_library(module):
    program = f"import sys, densweep.{module}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
    assert not {b"pandas", b"scipy", b"numba", b"matplotlib"} & set(loaded.stdout.split())
