"""Tables beyond the four workloads: awkward shapes, wide rows and other distances."""

import numpy as np
from workloads import blobs

ROWS = 200_000


def _random():
    return np.random.default_rng(1)


def thin_curves():
    turn = _random().uniform(0, 40, ROWS)
    helix = np.column_stack([np.cos(turn), np.sin(turn), turn / 10])
    return helix * _random().choice([1, 2], (ROWS, 1)) + _random().normal(0, 1e-4, (ROWS, 3))


def sorted_rows():
    points = blobs(ROWS, 2, seed=2)
    return points[np.argsort(points[:, 0])]


def far_outlier():
    return np.vstack([blobs(ROWS - 1, 3, seed=3), np.full((1, 3), 1e6)])


def duplicates():
    distinct = blobs(ROWS // 10, 3, seed=4)
    return distinct[_random().integers(0, len(distinct), ROWS)]


def one_repeated_row():
    points = blobs(ROWS, 3, seed=5)
    return np.where(_random().random((ROWS, 1)) < 0.9, points[0], points)


AWKWARD = {
    "uniform, 2 columns": lambda: _random().random((ROWS, 2)),
    "uniform, 4 columns": lambda: _random().random((ROWS, 4)),
    "thin curves": thin_curves,
    "heavy tails": lambda: _random().standard_t(1.5, (ROWS, 3)),
    "integer lattice": lambda: _random().integers(0, 70, (ROWS, 3)).astype(float),
    "sorted rows": sorted_rows,
    "a far outlier": far_outlier,
    "90% duplicates": duplicates,
    "90% one row": one_repeated_row,
}


def embeddings(rows, columns):
    """No groups: a curved 24-dimensional cloud, with noise in every column."""
    rng = _random()
    signal = np.tanh(rng.standard_normal((rows, 24)) @ rng.standard_normal((24, columns)) / 5)
    return signal + 0.3 * rng.standard_normal((rows, columns))


def white_noise(rows, columns):
    """The worst case: no pair can be ruled out early."""
    return _random().standard_normal((rows, columns))


def word_counts(rows, topics=20, columns=2**20):
    """Texts of 150 hashed words, half of them common and half from the text's topic."""
    from scipy import sparse

    rng = _random()
    ranks = (rng.zipf(1.2, (rows, 150)) - 1) % 50_000
    vocabulary = np.where(np.arange(150) < 75, topics, rng.integers(topics, size=(rows, 1)))
    words = rng.integers(columns, size=(topics + 1, 50_000))[vocabulary, ranks]
    texts = np.repeat(np.arange(rows), 150)
    return sparse.csr_array((np.ones(words.size), (texts, words.ravel())), (rows, columns))


def places(rows):
    """Towns of unequal size all over the globe, in degrees."""
    rng = _random()
    towns = np.column_stack(
        [np.degrees(np.arcsin(rng.uniform(-0.9, 0.9, 300))), rng.uniform(-180, 180, 300)]
    )
    points = towns[rng.zipf(1.3, rows) % 300] + rng.standard_normal((rows, 2)) * 0.8
    return np.column_stack([points[:, 0], (points[:, 1] + 180) % 360 - 180])


def baskets(rows, items=170):
    rng = _random()
    habits = rng.random((25, items)) < 0.06
    return habits[rng.integers(0, 25, rows)] & (rng.random((rows, items)) < 0.7) | (
        rng.random((rows, items)) < 0.01
    )


def categories(rows, columns=22):
    rng = _random()
    kinds = rng.integers(0, 6, (25, columns))[rng.integers(0, 25, rows)]
    return np.where(rng.random(kinds.shape) < 0.2, rng.integers(0, 6, kinds.shape), kinds).astype(
        float
    )
