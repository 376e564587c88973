"""Limits of control groups, read from folders laid out as Linux lays them out."""

import math

import pytest

from densweep.engine import cgroups, memory, workers
from densweep.errors import InputError

GIB = 2**30
NO_V1_LIMIT = 9223372036854771712


def process_in(folder, membership, mounts, files):
    lines = ["22 1 8:1 / / rw,relatime shared:1 - ext4 /dev/sda1 rw"] + [
        f"30 22 0:26 {root} {folder / place} rw,nosuid shared:4 - {kind} cgroup {options}"
        for root, place, kind, options in mounts
    ]
    for name, text in (files | {"cgroup": membership, "mountinfo": "\n".join(lines)}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(f"{text}\n")
    return folder


def limits(process):
    return cgroups.memory_limit(process), cgroups.cpu_quota(process)


def test_the_least_limit_along_a_nested_version_2_path_counts(tmp_path):
    files = {
        "fs/slurm/memory.max": 8 * GIB,
        "fs/slurm/cpu.max": "150000 100000",
        "fs/slurm/job/memory.max": 2 * GIB,
        "fs/slurm/job/cpu.max": "400000 100000",
        "fs/slurm/job/step/memory.max": "max",
        "fs/slurm/job/step/cpu.max": "max 100000",
        "fs/slurm/other/memory.max": GIB,
    }
    mounts = [("/", "fs", "cgroup2", "rw")]
    assert limits(process_in(tmp_path, "0::/slurm/job/step", mounts, files)) == (2 * GIB, 1.5)


@pytest.mark.parametrize(("root", "inside"), [("/", "docker/abc/"), ("/docker/abc", "")])
def test_version_1_on_a_host_and_in_a_container(tmp_path, root, inside):
    files = {
        f"memory/{inside}memory.limit_in_bytes": NO_V1_LIMIT,
        f"memory/{inside}job/memory.limit_in_bytes": 3 * GIB,
        f"cpu/{inside}cpu.cfs_quota_us": 25000,
        f"cpu/{inside}cpu.cfs_period_us": 50000,
        f"cpu/{inside}job/cpu.cfs_quota_us": -1,
        f"cpu/{inside}job/cpu.cfs_period_us": 100000,
    }
    mounts = [(root, "memory", "cgroup", "rw,memory"), (root, "cpu", "cgroup", "rw,cpu,cpuacct")]
    membership = "5:cpuset:/\n4:memory:/docker/abc/job\n2:cpu,cpuacct:/docker/abc/job\n0::/"
    assert limits(process_in(tmp_path, membership, mounts, files)) == (3 * GIB, 0.5)


def test_a_system_without_control_groups_has_no_limits(tmp_path):
    assert limits(tmp_path) == (math.inf, math.inf)


def test_threads_and_memory_keep_to_the_limits(monkeypatch):
    monkeypatch.setattr(cgroups, "cpu_quota", lambda: 0.5)
    monkeypatch.setattr(cgroups, "memory_limit", lambda: GIB // 2)
    assert workers.available_threads() == 1
    with pytest.raises(InputError, match=r"the limit here is 0\.5 GiB"):
        memory.require_memory(GIB, "this")
