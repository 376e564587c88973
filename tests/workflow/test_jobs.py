"""A job's files, its lock, and the server that it is forked from."""

import errno
import fcntl
import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import psutil
import pytest

from densweep import InputError
from densweep.engine.coding import Coding
from densweep.engine.metrics import Metric
from densweep.pipeline import store
from densweep.pipeline.atomic import AtomicFiles
from densweep.pipeline.jobs import client
from densweep.pipeline.lock import locked
from densweep.study.search import Variant

SCRIPT = """
import os, time
from pathlib import Path

def main(wait: float, out: Path) -> None:
    Path("started").write_text(str(os.getpid()))
    time.sleep(wait)
    out.write_text(f"{os.getppid()} {os.environ['MINE']}")
"""
SNAKEMAKE = """if True:
    import os, sys
    from densweep.pipeline.jobs import client, server
    print(server.start().pid, os.environ[client.ADDRESS], flush=True)
    sys.stdin.read()
"""


@contextmanager
def serving():
    """Yield what stands in for Snakemake, its server, and the server's address."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", SNAKEMAKE], **pipes) as owner:
        pid, address = owner.stdout.readline().split()
        yield owner, psutil.Process(int(pid)), address


def job(folder, address, wait=0):
    (folder / "script.py").write_text(SCRIPT)
    command = [sys.executable, "-PS", client.__file__, folder / "script.py", "--log", "log"]
    command += ["--outputs", "out", "--out", "out.txt", "--wait", str(wait)]
    return subprocess.Popen(
        command, cwd=folder, env=os.environ | {client.ADDRESS: address, "MINE": "x"}
    )


def ends(process):
    for _ in range(3000):
        try:
            if process.status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.01)
    return False


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has the fork server")
@pytest.mark.parametrize("is_killed", [False, True])
def test_a_job_is_forked_and_no_process_outlives_its_owner(tmp_path, is_killed):
    with serving() as (owner, server, address):
        assert job(tmp_path, address).wait() == 0
        assert (tmp_path / "out.txt").read_text() == f"{server.pid} x"

        (started := tmp_path / "started").write_text("")
        waiting = job(tmp_path, address, wait=100)
        while not started.read_text():
            assert waiting.poll() is None
            time.sleep(0.01)
        forked = psutil.Process(int(started.read_text()))
        waiting.kill()
        assert ends(forked)
        if is_killed:
            owner.kill()
    assert ends(server)
    assert not Path(address).parent.exists()
    assert job(tmp_path, address).wait() == 0
    assert (tmp_path / "out.txt").read_text() == f"{os.getpid()} x"


def test_a_file_is_flushed_before_it_gets_its_name_and_its_folder_after(tmp_path, monkeypatch):
    target, flushed = tmp_path / "a.txt", []
    monkeypatch.setattr(
        os, "fsync", lambda file: flushed.append((os.fstat(file).st_ino, target.exists()))
    )
    with AtomicFiles() as files:
        files.beside(target).write_text("whole")
    assert flushed == [(target.stat().st_ino, False), (tmp_path.stat().st_ino, True)]


def test_without_flock_one_run_still_works_and_keeps_out_another(tmp_path, monkeypatch):
    def unsupported(*_):
        raise OSError(errno.ENOSYS, "Function not implemented")

    monkeypatch.setattr(fcntl, "flock", unsupported)
    (dead := subprocess.Popen(["true"])).wait()
    (tmp_path / ".owner").write_text(f"{socket.gethostname()} {dead.pid}")
    for _ in range(2):
        with locked(tmp_path), pytest.raises(InputError, match="another densweep run"):
            locked(tmp_path).__enter__()


def test_a_typed_result_comes_back_from_its_file(tmp_path):
    variant = Variant(np.eye(2), Coding(Metric("gower"), np.ones(2), {1: ["a", "ş"]}), None)
    store.save(variant, tmp_path / "a.npz")
    rows, coding, context = store.load(Variant, tmp_path / "a.npz")
    assert context is None
    assert (rows.tolist(), coding.to_json()) == ([[1, 0], [0, 1]], variant.coding.to_json())


def test_a_stored_file_can_name_only_our_records(tmp_path):
    np.savez(tmp_path / "a.npz", outline='{"record": ["builtins", "print", ["hello"]]}')
    with pytest.raises(ValueError, match="not a record of densweep"):
        store.load(Variant, tmp_path / "a.npz")
