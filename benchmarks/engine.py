"""The engine beside its fastest peers. Usage: engine.py [SECTION ...]"""

import sys
from functools import partial
from itertools import product

import dbscan
import more_tables
import numpy as np
import sklearn.cluster
from sklearn.neighbors import NearestNeighbors, sort_graph_by_row_values
from timing import duration, geometric_mean, judged, seconds, table
from workloads import MIN_PTS, WORKLOADS, blobs, eps_grid, subscribers

import densweep
from densweep.engine.metrics import EARTH_RADIUS_KM

HEADER = ["Table", "Peer", "densweep", "Speed-up", "Peer's noise is off by"]


def our_sweep(points, eps, min_pts=MIN_PTS, metric="euclidean"):
    grid = densweep.sweep(points, eps, min_pts, metric)
    return [int((grid.labels(*cell) < 0).sum()) for cell in product(eps, min_pts)]


def peer_sweep(points, eps, min_pts=MIN_PTS):
    return [int((dbscan.DBSCAN(points, *cell)[0] < 0).sum()) for cell in product(eps, min_pts)]


def race(name, peer, ours, least, repeats=3):
    """A table row and the speed-up. Both sides return each cell's noise count."""
    counts = {}
    peer_time = seconds(lambda: counts.update(peer=peer()), repeats)
    our_time = seconds(lambda: counts.update(ours=ours()), repeats)
    ratio, off = peer_time / our_time, np.abs(np.subtract(*counts.values())).max()
    speed_up = judged(f"{ratio:.1f}x", ratio >= least)
    return [name, duration(peer_time), duration(our_time), speed_up, f"{off:,} rows"], ratio


def with_mean(races, target):
    rows, ratios = zip(*races, strict=True)
    mean = geometric_mean(ratios)
    return table(
        HEADER, [*rows, ["geometric mean", "", "", judged(f"{mean:.1f}x", mean >= target), ""]]
    )


def sweep_race(name, points, eps, min_pts, least, repeats=3):
    cells = points, eps, min_pts
    return race(name, partial(peer_sweep, *cells), partial(our_sweep, *cells), least, repeats)


def workloads():
    return ((name, make()) for name, make in WORKLOADS.items())


def check_against_oracle(points):
    """The peer is not exact, so scikit-learn vouches for our labels."""
    eps = eps_grid(points)
    expected = sklearn.cluster.DBSCAN(eps[2], min_samples=5, algorithm="ball_tree", n_jobs=-1)
    ours = densweep.sweep(points, eps, MIN_PTS).labels(eps[2], 5)
    np.testing.assert_array_equal(ours, expected.fit_predict(points))


def sweep():
    for _, points in workloads():
        check_against_oracle(points)
    return with_mean((sweep_race(name, X, eps_grid(X), MIN_PTS, 5) for name, X in workloads()), 10)


def fine():
    races = (sweep_race(name, X, eps_grid(X, 50), (4, 8, 16, 32), 30) for name, X in workloads())
    return with_mean(races, 30)


def single():
    def our_fit(points, eps):
        return [int((densweep.DBSCAN(eps, min_samples=5).fit(points).labels_ < 0).sum())]

    rows, ratios = [], []
    for name, X in workloads():
        races = [
            race("", partial(peer_sweep, X, [e], [5]), partial(our_fit, X, e), 1)
            for e in eps_grid(X)
        ]
        rows.append([name, *(row[3] for row, _ in races)])
        ratios += [ratio for _, ratio in races]
    mean = geometric_mean(ratios)
    header = ["Table", "smallest eps", "2nd", "3rd", "4th", "5th", "largest"]
    return f"{table(header, rows)}\n\nGeometric mean: {judged(f'{mean:.1f}x', mean >= 2)}."


def small():
    tables = {
        "1,000 x 2": blobs(1000, 2),
        "1,000 x 6": subscribers(1000),
        "1,000 x 16": blobs(1000, 16),
    }
    return table(
        HEADER, [sweep_race(name, X, eps_grid(X), MIN_PTS, 2, 20)[0] for name, X in tables.items()]
    )


def deep():
    points, eps = blobs(200_000, 3), [0.3, 0.5, 0.8, 1.2, 2.0, 3.0]
    grids = {"MinPts 1,000": [1000], "MinPts 100, 300, 1,000": [100, 300, 1000]}
    return table(
        HEADER, [sweep_race(name, points, eps, min_pts, 2)[0] for name, min_pts in grids.items()]
    )


def awkward():
    rows = []
    for name, make in more_tables.AWKWARD.items():
        points = make()
        distinct = np.random.default_rng(0).permutation(np.unique(points, axis=0))
        eps = [1.01, 1.42, 1.74, 2.01, 2.24, 3.01] if "lattice" in name else eps_grid(distinct)
        row, _ = sweep_race(name, points, eps, MIN_PTS, 1)
        quarter = seconds(partial(our_sweep, points[::4].copy(), eps))
        rows.append([*row, f"{seconds(partial(our_sweep, points, eps)) / quarter:.1f}x"])
    return table([*HEADER, "Time for 4x the rows"], rows)


def scikit_learn_race(name, points, metric, least):
    """Against the faster of a fit for each cell and fits on one radius graph."""
    theirs = {"geographic": "haversine", "matching": "hamming"}.get(metric, metric)
    data, unit = (np.radians(points), EARTH_RADIUS_KM) if metric == "geographic" else (points, 1)
    search = partial(NearestNeighbors, metric=theirs, n_jobs=-1)
    fourth = search().fit(data).kneighbors(data[:2000], 5)[0][:, -1]
    # The odd factor keeps eps off ties, which the peer rounds differently.
    radii = np.geomspace(*np.quantile(fourth, [0.3, 0.9]), 6) * 1.00001
    cells = list(product(radii, MIN_PTS))

    def fits(source, metric, cells):
        models = (
            sklearn.cluster.DBSCAN(e, min_samples=m, metric=metric, n_jobs=-1) for e, m in cells
        )
        return [int((model.fit(source).labels_ < 0).sum()) for model in models]

    def on_one_graph():
        graph = search(radius=radii[-1]).fit(data).radius_neighbors_graph(data, mode="distance")
        return fits(
            sort_graph_by_row_values(graph, warn_when_not_sorted=False), "precomputed", cells
        )

    ours = partial(our_sweep, points, radii * unit, metric=metric)
    row, ratio = race(name, on_one_graph, ours, least)
    # A fit for each cell is timed in full only if 18 of its cheapest cell could be faster.
    if len(cells) * seconds(partial(fits, data, theirs, cells[:1]), 1) < ratio * seconds(ours):
        other = race(name, partial(fits, data, theirs, cells), ours, least)
        row, _ = min((row, ratio), other, key=lambda each: each[1])
    return row


def wide():
    kinds = {
        "blobs": blobs,
        "embeddings": more_tables.embeddings,
        "white noise": more_tables.white_noise,
    }
    rows = [
        scikit_learn_race(f"20,000 x {columns} {kind}, {metric}", make(20_000, columns), metric, 3)
        for (kind, make), columns, metric in product(
            kinds.items(), (64, 384), ("euclidean", "cosine")
        )
    ]
    return table(HEADER, rows)


def distances():
    rows = [
        scikit_learn_race(
            "200,000 places, geographic", more_tables.places(200_000), "geographic", 5
        ),
        scikit_learn_race(
            "10,000 baskets of 170 items, jaccard", more_tables.baskets(10_000), "jaccard", 5
        ),
        scikit_learn_race(
            "10,000 x 22 categories, matching", more_tables.categories(10_000), "matching", 5
        ),
    ]
    return table(HEADER, rows)


def sparse():
    counts = more_tables.word_counts(10_000)
    nearest = NearestNeighbors(metric="cosine").fit(counts).kneighbors(counts[:500], 5)[0]
    eps = np.median(nearest[:, -1]) * 1.00001

    def fit(estimator):
        return [int((estimator(eps, metric="cosine", n_jobs=-1).fit(counts).labels_ < 0).sum())]

    fits = partial(fit, sklearn.cluster.DBSCAN), partial(fit, densweep.DBSCAN)
    name = "10,000 x 2^20 word counts, cosine"
    one = race(f"{name}, one setting", *fits, 2)[0]
    return table(HEADER, [one, scikit_learn_race(f"{name}, 18 cells", counts, "cosine", 2)])


SECTIONS = {
    each.__name__: each
    for each in (sweep, fine, single, small, deep, awkward, wide, distances, sparse)
}


def warm_up():
    for points in blobs(3000, 2), blobs(3000, 64):
        our_sweep(points, [1.0])
        densweep.DBSCAN().fit(points)


if __name__ == "__main__":
    warm_up()
    for section in sys.argv[1:] or SECTIONS:
        print(SECTIONS[section](), end="\n\n", flush=True)
