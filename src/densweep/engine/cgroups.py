"""The limits that Linux control groups put on this process, as containers and SLURM set them.

A limit on a group also binds the groups inside it, so the least one along the path counts.
Version 1 has a tree of groups for each controller, and version 2 has one tree for all.
"""

import math
from collections.abc import Iterator
from functools import cache
from pathlib import Path

_THIS_PROCESS = Path("/proc/self")


def memory_limit(process: Path = _THIS_PROCESS) -> float:
    """In bytes; infinite if there is none."""
    limits = [
        limit
        for group in _groups(process, "memory")
        for limit in _numbers(group / "memory.max", group / "memory.limit_in_bytes")
    ]
    return min(limits, default=math.inf)


@cache
def cpu_quota(process: Path = _THIS_PROCESS) -> float:
    """In cores; infinite if there is none."""
    files = "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"
    found = [_numbers(*(group / name for name in files)) for group in _groups(process, "cpu")]
    # A group without a quota states only its period.
    return min((each[0] / each[1] for each in found if len(each) == 2), default=math.inf)


def _groups(process: Path, controller: str) -> Iterator[Path]:
    """The folders of the process's group, and of those around it."""
    mounts = [line.split() for line in _text(process / "mountinfo").splitlines()]
    for line in _text(process / "cgroup").splitlines():
        _, controllers, group = line.split(":", 2)
        for _, _, _, root, folder, *_, kind, _, options in filter(_is_cgroup, mounts):
            if kind == "cgroup2":
                is_its_tree = not controllers
            else:
                is_its_tree = controller in set(controllers.split(",")) & set(options.split(","))
            # A container mounts only its own part of the tree, which starts at `root`.
            if is_its_tree and Path(group).is_relative_to(root):
                inner = Path(group).relative_to(root)
                yield from (Path(folder, each) for each in (inner, *inner.parents))


def _is_cgroup(mount: list[str]) -> bool:
    return mount[-4:-2] in (["-", "cgroup"], ["-", "cgroup2"])


def _numbers(*files: Path) -> list[int]:
    """Leaves out `max` and -1, which both mean that there is no limit."""
    return [int(word) for file in files for word in _text(file).split() if word.isdecimal()]


def _text(file: Path) -> str:
    try:
        return file.read_text(errors="replace")
    except OSError:  # another system than Linux, or a group without this controller
        return ""
