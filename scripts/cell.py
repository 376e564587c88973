"""Cut a hierarchy at one eps."""

from pathlib import Path

import numpy as np

from densweep.engine.hierarchy import Hierarchy
from densweep.study.job import run


def main(hierarchy: Path, eps: float, labels: Path) -> None:
    np.save(labels, Hierarchy.load(hierarchy).labels(eps))


if __name__ == "__main__":
    run(main)
