"""How much evidence chance leaves for a valley in one mass that has none."""

import json
import math
from functools import cache
from pathlib import Path

import numpy as np

FITTED = Path(__file__).with_name("chance.json")  # written by benchmarks/fit_chance.py


def chance_level(rows: int, min_pts: int, breadth: float) -> float:
    """The evidence that the clearest valley of an evenly filled shape seldom reaches."""
    z_score = max(float(_weights() @ terms(rows, min_pts, breadth)), 0.0)
    # Whatever the shape, a second density must earn its parameter, as under Akaike's criterion.
    return max(z_score**2 / 2, 1.0)


def terms(rows: int, min_pts: int, breadth: float) -> np.ndarray:
    """What the level depends on, as a z-score.

    More rows are more places to look at. A small MinPts gives a rougher density. One chance gap
    severs a line, while in more dimensions there is a way round it.
    """
    places = math.log(math.log(1 + rows / min_pts))
    return np.outer([1, places, 1 / min_pts], [1, 1 / breadth, 1 / breadth**2]).ravel()


@cache
def _weights() -> np.ndarray:
    return np.array(json.loads(FITTED.read_text())["weights"])
