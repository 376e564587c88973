"""The small studies whose pages the browser opens."""

import numpy as np
import oracle
import pandas as pd
from running import shops

RNG = np.random.default_rng(0)
MARKUP = '</script><b id="marked">spend</b>'
MATHS = "$$\\frac{a}{b}$$ @x ığüş " + "long_" * 12
LEVELS = {"kiosk": '<i id="marked">', "market": "$$x^2$$", "mall": "+<!-- &amp;"}

SHOPS = shops().rename(columns={"spend": MARKUP, "visits": MATHS}).drop(columns="year")
SHOPS = SHOPS.assign(
    **{"shop id": [f'<u id="marked">shop {row}</u>' for row in SHOPS.index]},
    note=[f"private remark {row}" for row in SHOPS.index],
    kind=SHOPS["kind"].map(LEVELS),
)
SHOPS.loc[0, MARKUP] = np.nan

_TOWNS = np.array([[60, 176], [61, -178], [63, 178]]).repeat(30, axis=0) + RNG.normal(
    0, 0.2, (90, 2)
)
PLACES = pd.DataFrame(_TOWNS, columns=["lat", "lon"])
MATRIX = pd.DataFrame(oracle.distances(PLACES)).add_prefix("private person ")

TABLES = {
    "shops": (
        SHOPS,
        {"eps": [0.08, 0.3, 1.6], "min_pts": [4, 12], "replicates": 19, "show": ["shop id"]}
        | {"methods": ["pam"]},
    ),
    "mixed": (
        SHOPS,
        {"metric": "gower", "columns": [MARKUP, "kind"], "transform": "log1p"}
        | {"eps": [0.005], "min_pts": [6], "focus": [0.2, 3], "methods": ["kmeans"]},
    ),
    "places": (PLACES, {"metric": "geographic", "eps": [40], "min_pts": [4]}),
    "matrix": (MATRIX, {"metric": "precomputed", "eps": [0.5], "min_pts": [4]}),
}
LESSON = {"candidates": 300, "eps": [1.2], "min_pts": [5], "replicates": 0, "methods": "none"}
NAMES = [*TABLES, "lesson"]


def file_of(name):
    return f"{name}'s $table.csv"
