"""Seeded tables of the shapes that break clustering code."""

import numpy as np


def blobs(rng, rows, columns):
    centers, spreads = rng.uniform(-8, 8, (6, columns)), rng.uniform(0.2, 1.2, (6, 1))
    blob = rng.integers(0, 6, rows)
    table = centers[blob] + rng.standard_normal((rows, columns)) * spreads[blob]
    return np.where(rng.random((rows, 1)) < 0.1, rng.uniform(-10, 10, table.shape), table)


def lattice(rng, rows, columns):
    side = max(2, int((2 * rows) ** (1 / columns)))
    return rng.integers(0, side, (rows, columns)).astype(float)


def duplicates(rng, rows, columns):
    return blobs(rng, rows // 8 + 1, columns)[rng.geometric(0.05, rows) % (rows // 8 + 1)]


def tenths(rng, rows, columns):
    return blobs(rng, rows, columns).round(1)


def heavy_tails(rng, rows, columns):
    return rng.standard_cauchy((rows, columns)) ** 3


def sorted_rows(rng, rows, columns):
    return np.sort(rng.lognormal(0, 1, (rows, columns)), axis=0)


def far_from_origin(rng, rows, columns):
    return blobs(rng, rows, columns) + 1e9


def far_outlier(rng, rows, columns):
    table = blobs(rng, rows, columns)
    table[rng.integers(rows)] = -1e30
    return table


SHAPES = [
    blobs,
    lattice,
    duplicates,
    tenths,
    heavy_tails,
    sorted_rows,
    far_from_origin,
    far_outlier,
]
