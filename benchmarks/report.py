"""Measure again, and rewrite the tables in docs/performance.md."""

import argparse
import os
import platform
import re
from functools import partial
from importlib.metadata import version
from pathlib import Path

import engine
import interfaces
import limits
import methods
import needs
import page
import reading
from threadpoolctl import threadpool_info

import workflow

PAGE = Path(__file__).parents[1] / "docs" / "performance.md"


def machine():
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text() if info.exists() else "")
    packages = ", ".join(
        f"{name} {version(name)}"
        for name in ("numba", "numpy", "dbscan", "scikit-learn", "snakemake")
    )
    blas = ", ".join(
        sorted({pool["architecture"] for pool in threadpool_info() if "architecture" in pool})
    )
    return (
        f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores, "
        f"{platform.system()}; BLAS kernels for {blas}.\n"
        f"Python {platform.python_version()}, {packages}."
    )


def sections(data):
    found = {"machine": machine}
    for module in engine, limits, reading, workflow, interfaces, needs, page:
        found |= module.SECTIONS
    if data:
        found |= {name: partial(measure, data) for name, measure in methods.SECTIONS.items()}
    return found


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="SECTION", help="all, if none is named")
    parser.add_argument("--data", type=Path, help="the public tables, for the methods' sections")
    given = parser.parse_args()
    known = sections(given.data)
    if unknown := set(given.names) - set(known):
        parser.error(f"choose from {', '.join(known)}, not {unknown.pop()}; or give --data")
    engine.warm_up()
    for name in given.names or known:
        print(measured := known[name](), end="\n\n", flush=True)
        opening, closing = f"<!-- {name} -->", f"<!-- /{name} -->"
        before, rest = PAGE.read_text().split(opening)
        PAGE.write_text(f"{before}{opening}\n{measured}\n{closing}{rest.split(closing)[1]}")
