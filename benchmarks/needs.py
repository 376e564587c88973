"""What each job asked a cluster for, against what it used."""

import re
from pathlib import Path

_PLANNED = re.compile(
    r"(?:rule|checkpoint) (\w+):\n(?: .*\n)*?    log: (.*)\n(?: .*\n)*?    resources: (.*)"
)
_USED = re.compile(r"Finished in ([\d.]+) s, with a peak of (\d+) MB")


def shares_used(steps: Path) -> list[tuple[str, float, float]]:
    """For each job of a finished `densweep run`: its rule, and its shares of memory and time."""
    shares = []
    for rule, log, resources in _PLANNED.findall((steps / "snakemake.log").read_text()):
        asked = dict(re.findall(r"(\w+)=(\d+)", resources))
        seconds, peak = map(float, _USED.search((steps / log).read_text()).groups())
        shares.append((rule, peak / int(asked["mem_mb"]), seconds / 60 / int(asked["runtime"])))
    return shares
