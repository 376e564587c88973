"""How much evidence chance leaves for a valley in one mass that has none."""

import json
import math
from functools import cache
from pathlib import Path
from typing import TypedDict

import numpy as np

FITTED = Path(__file__).with_name("chance.json")  # written by benchmarks/fit_chance.py


class _Fitted(TypedDict):
    weights: list[float]  # of the `terms`
    in_a_lump: float  # the factor on the `roughness`


def chance_level(rows: int, min_pts: int, breadth: float) -> float:
    """The evidence that the clearest valley of an evenly filled shape seldom reaches."""
    fitted = _fitted()
    z_score = max(float(terms(rows, min_pts, breadth) @ fitted["weights"]), 0.0)
    # Whatever the shape, a second density must earn its parameter, as under Akaike's criterion.
    return max(z_score**2 / 2, fitted["in_a_lump"] * roughness(rows, min_pts), 1.0)


def roughness(rows: int, min_pts: int) -> float:
    """In a broad lump, chance grows with the log of the places, and MinPts smooths it away."""
    return math.log(1 + rows / min_pts) / min_pts


def terms(rows: int, min_pts: int, breadth: float) -> np.ndarray:
    """What the level depends on, as a z-score.

    More rows are more places to look at. A small MinPts gives a rougher density. One chance gap
    severs a line, while in more dimensions there is a way round it.
    """
    places = math.log(math.log(1 + rows / min_pts))
    return np.outer([1, places, 1 / min_pts], [1, 1 / breadth, 1 / breadth**2]).ravel()


@cache
def _fitted() -> _Fitted:
    return json.loads(FITTED.read_text())
