"""The engine among other processes: the kernel cache, Ctrl-C and the progress bar."""

import os
import pty
import select
import shutil
import signal
import subprocess
import sys
import termios
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse

import densweep
from densweep.engine.workers import available_threads

SWEEP = """
import sys, numpy, densweep
from numba.core.event import install_recorder
with install_recorder("numba:compile") as compiles:
    labels = densweep.sweep(numpy.arange(50.0) ** 2, 9, 2).labels(9, 2)
print(labels.tolist().count(0), len(compiles.buffer) > 0)
"""
# Minutes of work: no pair of these rows can be ruled out by the tree.
ENDLESS = """
import signal, numpy, densweep
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts without it
rows = numpy.random.default_rng(0).random((400_000, 40))
densweep.sweep(rows[:50], 7, 5, "manhattan")
densweep.sweep(rows, 7, 5, "manhattan")
"""


def test_parallel_jobs_of_a_read_only_installation_share_one_cache(tmp_path):
    package = shutil.copytree(
        Path(densweep.__file__).parent,
        tmp_path / "site/densweep",
        ignore=shutil.ignore_patterns("__pycache__"),
    )
    for marker in list(package.rglob("__init__.py")):
        marker.with_name("__pycache__").touch()  # even root cannot make a folder where a file is
    env = os.environ | {
        "PYTHONPATH": str(package.parent),
        "HOME": str(tmp_path),
        "XDG_CACHE_HOME": str(tmp_path),
    }
    env.pop("NUMBA_CACHE_DIR", None)

    def start():
        return subprocess.Popen(
            [sys.executable, "-c", SWEEP], env=env, stdout=subprocess.PIPE, text=True
        )

    racing = [job.communicate()[0].split() for job in [start(), start()]]
    assert [found for found, _ in racing] == ["6", "6"]
    assert "True" in [has_compiled for _, has_compiled in racing]
    assert start().communicate()[0].split() == ["6", "False"]


def test_each_kernel_has_one_signature_so_its_cache_index_cannot_be_mixed_up():
    table = np.random.default_rng(0).random((3000, 30))
    for data in table, np.asfortranarray(table[:20, :2]), table[:, :1].astype(np.float32):
        for metric in "euclidean", "cosine", "gower":
            densweep.sweep(data, 0.1, [1, 2, 5, 70], metric)
            densweep.DBSCAN(1, metric=metric).fit(data).predict(data[:1])
        densweep.sweep(data, 0.1, [1, 5], sample_weight=np.arange(1, len(data) + 1))
    for form, dtype in ("csr", np.float64), ("coo", np.float32):
        counts = sparse.eye_array(50, 100_000, format=form, dtype=dtype)
        densweep.DBSCAN(0.1, metric="cosine").fit(counts).predict(counts)
    densweep.sweep(np.random.default_rng(0).normal(size=(2000, 128)), 13, 5)
    modules = [
        module for name, module in sys.modules.items() if name.startswith("densweep.engine.")
    ]
    kernels = {
        name: value
        for module in modules
        for name, value in vars(module).items()
        if type(value).__name__ == "Kernel"
    }
    counts = {name: len(kernel._compiled.signatures) for name, kernel in kernels.items()}
    assert counts.pop("_fill_tiles") == 2  # always float64 first, and float32 second
    assert set(counts.values()) == {1}, counts


def test_a_long_call_shows_progress_on_a_terminal_and_stops_on_ctrl_c():
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    shown = b""
    with subprocess.Popen([sys.executable, "-c", ENDLESS], stderr=theirs) as process:
        try:
            while b"Finding neighbours" not in shown:
                assert select.select([ours], [], [], 120)[0], shown
                shown += os.read(ours, 4096)
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == -signal.SIGINT
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)


@pytest.mark.parametrize("variable", ["OMP_NUM_THREADS", "NUMBA_NUM_THREADS"])
def test_a_schedulers_thread_limit_is_kept(monkeypatch, variable):
    monkeypatch.setenv(variable, "1")
    assert available_threads() == 1
