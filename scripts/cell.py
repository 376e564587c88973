"""Cut a hierarchy at one eps."""

from pathlib import Path

import numpy as np

from densweep.engine.hierarchy import Hierarchy


def main(hierarchy: Path, eps: float, labels: Path) -> None:
    np.save(labels, Hierarchy.load(hierarchy).labels(eps))
