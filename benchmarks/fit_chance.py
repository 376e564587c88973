"""Simulate single masses, and write the chance level of a valley to densweep/density/chance.json.

python benchmarks/fit_chance.py

Most are evenly filled, which is the hardest case, since no slope holds their density together.
"""

import json

import numpy as np
from scipy.optimize import linprog

from densweep.density.chance import FITTED, roughness, terms
from densweep.density.sample import SAMPLE_ROWS
from densweep.density.scales import breadth_of, find_scales
from densweep.engine.metrics import euclidean

SEED, TABLES = 1, 4500
# The share that may pass at one scale, of about five in each view. A thin shape gets less, because
# the null cannot bend into a ring or an arc, and so the level alone must guard it.
BROAD_RISK, THIN_RISK = 0.01, 0.003
FEWEST_ROWS = 16
LONG, BROAD, FINE = 1000, 1.5, 24  # rows, breadth and MinPts


def one_mass(rng):
    """A box with sides of random lengths, a ring of random width, or a skewed lump."""
    rows = round(FEWEST_ROWS * (SAMPLE_ROWS / FEWEST_ROWS) ** rng.random() ** 1.3)
    columns = rng.choice([0, 0, 1, 2, 2, 2, 3, 3, 4, 6])
    if rng.random() < 0.25:
        lump = rng.normal(size=(rows, rng.choice([3, 4, 6, 12]))) + rng.normal(size=(rows, 1))
        return np.exp(rng.uniform(0, 0.8) * lump)
    if columns:
        return rng.random((rows, columns)) * rng.lognormal(0, rng.uniform(0, 1.2), columns)
    ring = np.exp(2j * np.pi * rng.random(rows)) * rng.normal(1, rng.uniform(0, 0.2), rows)
    return np.column_stack([ring.real, ring.imag])


def simulate(rng):
    """For each scale of each table: its rows, MinPts, breadth and clearest valley."""
    for _ in range(TABLES):
        points = euclidean(one_mass(rng))
        rows, breadth = len(points.values), breadth_of(points)
        for scale in find_scales(points):
            yield rows, scale.min_pts, breadth, scale.valleys.clearest


def fit(cases):
    """Quantile regression, with a quantile for each case, as its dual linear programme."""
    known = np.array([terms(*case[:3]) for case in cases])
    z_scores = np.sqrt([2 * case[3] for case in cases])
    risks = [BROAD_RISK if case[2] >= BROAD else THIN_RISK for case in cases]
    bounds = [(-risk, 1 - risk) for risk in risks]
    dual = linprog(-z_scores, A_eq=known.T, b_eq=np.zeros(known.shape[1]), bounds=bounds)
    return (-dual.eqlin.marginals).round(3).tolist()


def fit_lumps(cases):
    """The smooth fit is too low for long, broad tables, so their worst case sets a floor.

    The null's tables are too short to correct for the many views of a long one.
    """
    ratios = [
        evidence / roughness(rows, min_pts)
        for rows, min_pts, breadth, evidence in cases
        if rows >= LONG and breadth >= BROAD and min_pts <= FINE
    ]
    return round(max(ratios), 2)


if __name__ == "__main__":
    simulated = list(simulate(np.random.default_rng(SEED)))
    fitted = {"weights": fit(simulated), "in_a_lump": fit_lumps(simulated)}
    FITTED.write_text(json.dumps(fitted) + "\n")
