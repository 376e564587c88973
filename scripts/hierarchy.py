"""Build the hierarchy of one MinPts."""

from pathlib import Path

from densweep.study.distances import build_hierarchy


def main(distances: Path, points: Path, min_pts: int, hierarchy: Path) -> None:
    build_hierarchy(distances, points, min_pts).save(hierarchy)
