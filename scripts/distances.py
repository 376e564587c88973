"""Search once: the distance matrix or the neighbour index."""

from pathlib import Path

from densweep.study.distances import store_distances
from densweep.study.points import load_points


def main(points: Path, distances: Path) -> None:
    # Snakemake redoes the cells of today's grid. Those of an earlier grid would stay, and be stale.
    cells = points.parents[2] / "cells" / points.parent.name
    for cell in cells.glob("eps_*/min_pts_*.npy"):
        cell.unlink()
        if not any(cell.parent.iterdir()):
            cell.parent.rmdir()
    store_distances(*load_points(points), distances)
