"""Measure again, and rewrite the tables in docs/performance.md. Usage: report.py [SECTION ...]"""

import os
import platform
import re
import sys
from importlib.metadata import version
from pathlib import Path

import engine
import limits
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


SECTIONS = {"machine": machine, **engine.SECTIONS, **limits.SECTIONS, **workflow.SECTIONS}

if __name__ == "__main__":
    engine.warm_up()
    for name in sys.argv[1:] or SECTIONS:
        print(measured := SECTIONS[name](), end="\n\n", flush=True)
        opening, closing = f"<!-- {name} -->", f"<!-- /{name} -->"
        before, rest = PAGE.read_text().split(opening)
        PAGE.write_text(f"{before}{opening}\n{measured}\n{closing}{rest.split(closing)[1]}")
