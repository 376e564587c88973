"""The kernel cache never runs stale code, and a fault in it only costs a compilation."""

import errno
import importlib
import sys

import pytest
from numba.core import caching, config

KERNEL = """
import tiny_constants
from densweep.engine.compiling.jit import Kernel
from tiny_helpers import scaled

@Kernel
def kernel(pair):
    return scaled(pair.first) + tiny_constants.OFFSET
"""
HELPERS = """
from densweep.engine.compiling.jit import helper
from tiny_constants import FACTOR

@helper
def scaled(value):
    return _product(value)

@helper
def _product(value, extra=0):
    return value * FACTOR + extra
"""
CONSTANTS = """
from collections import namedtuple
FACTOR, OFFSET, UNUSED = 10, 3, 7
Pair = namedtuple("Pair", "first second")
"""
MODULES = {"tiny_kernel": KERNEL, "tiny_helpers": HELPERS, "tiny_constants": CONSTANTS}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    for name, text in MODULES.items():
        (tmp_path / f"{name}.py").write_text(text)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(config, "CACHE_DIR", "")
    return tmp_path


def run(after_import=lambda: None):
    """The result of a freshly imported kernel, and whether it came from the cache."""
    for name in MODULES:
        sys.modules.pop(name, None)
    module = importlib.import_module("tiny_kernel")
    after_import()
    result = module.kernel(module.tiny_constants.Pair(1, 2))
    return result, bool(module.kernel._compiled.stats.cache_hits)


def edit(folder, old, new):
    (path,) = [path for path in folder.glob("*.py") if old in path.read_text()]
    path.write_text(path.read_text().replace(old, new))


def test_only_an_edit_that_the_kernel_can_see_compiles_it_again(folder):
    assert run() == (13, False)
    for old, new, expected in [
        ("10, 3, 7", "10, 3, 8", (13, True)),
        ("10, 3,", "20, 3,", (23, False)),
        ("20, 3,", "20, 4,", (24, False)),
        ("extra=0", "extra=1", (25, False)),
        ("+ extra", "- extra", (23, False)),
        ("first second", "second first", (43, False)),
    ]:
        edit(folder, old, new)
        assert run() == expected, new


def test_an_edit_after_the_import_does_not_pass_old_code_off_as_new(folder):
    assert run(lambda: edit(folder, "value * FACTOR", "value + FACTOR")) == (13, False)
    assert run() == (14, False)


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_a_damaged_file_is_replaced(folder, suffix):
    run()
    (path,) = folder.glob(f"__pycache__/*.{suffix}")
    whole = path.read_bytes()
    for damaged in b"", whole[: len(whole) // 2], whole[:200] + bytes(99) + whole[299:]:
        path.write_bytes(damaged)
        assert [run(), run()] == [(13, False), (13, True)]


def test_a_full_disk_is_not_fatal(folder, monkeypatch):
    def refuse(self, path):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(caching.IndexDataCacheFile, "_open_for_write", refuse)
    assert [run(), run()] == [(13, False), (13, False)]


def test_having_no_folder_to_write_in_is_not_fatal(folder, monkeypatch):
    (folder / "__pycache__").touch()  # even root cannot make a folder where a file is
    for variable in "HOME", "XDG_CACHE_HOME":
        monkeypatch.setenv(variable, str(folder / "__pycache__"))
    assert [run(), run()] == [(13, False), (13, False)]
