"""Groups, times, weights and places, in CPU time on one thread. Usage: places.py [SECTION ...]"""

import sys
import tempfile
import time
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.cluster import DBSCAN
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import radius_neighbors_graph
from timing import duration, judged, table
from workloads import MIN_PTS, blobs, eps_grid

import densweep
from densweep.engine.metrics import EARTH_RADIUS_KM
from densweep.places.geojson import write_geojson
from densweep.places.outlines import outline_places
from densweep.places.summary import describe_places

EPS_KM, WINDOW, LEAST_FIXES = 0.1, np.timedelta64(10, "m"), 5
USERS, PEER_USERS = 175, 10  # about a million fixes; the peer is timed on a share of them


def trips(users, days=10, seed=0):
    """GPS fixes, a minute apart, of people who stay at a few places and travel between them.

    `visit` numbers each stay, and is -1 on the way.
    """
    rng = np.random.default_rng(seed)
    parts, stays = [], 0
    for user in range(users):
        places = rng.uniform([60.0, 24.5], [60.4, 25.3], (6, 2))
        here, track, visit = 0, [], []
        for _ in range(5 * days):
            there = (here + rng.integers(1, 6)) % 6
            minutes = rng.integers(20, 120)
            steps = int(np.linalg.norm((places[there] - places[here]) * [111, 55]) / 0.5) + 2
            way = np.linspace(places[here], places[there], steps)[1:-1]
            track += [np.tile(places[here], (minutes, 1)), way]
            visit += [stays] * minutes + [-1] * (steps - 2)
            here, stays = there, stays + 1
        lat, lon = (np.vstack(track) + rng.normal(0, [1e-4, 2e-4], (len(visit), 2))).T
        times = np.datetime64("2026-03-01T00:00") + np.arange(len(visit))
        parts.append({"user": user, "time": times, "lat": lat, "lon": lon, "visit": visit})
    return pd.concat(map(pd.DataFrame, parts), ignore_index=True)


def cpu_seconds(work, repeats=3):
    """The least time of a few runs, and the result."""
    times = []
    for _ in range(repeats):
        started = time.process_time()
        result = work()
        times.append(time.process_time() - started)
    return min(times), result


def our_visits(fixes):
    grid = densweep.sweep(
        fixes, EPS_KM, LEAST_FIXES, "geographic", by="user", time="time", window=WINDOW, threads=1
    )
    return grid.labels(EPS_KM, LEAST_FIXES)


def peer_visits(fixes):
    """For one user: scikit-learn's graph of the pairs within eps, less those outside the window."""
    radians, times = np.radians(fixes[["lat", "lon"]].to_numpy()), fixes["time"].to_numpy()
    graph = radius_neighbors_graph(radians, EPS_KM / EARTH_RADIUS_KM, metric="haversine")
    rows = np.repeat(np.arange(len(fixes)), np.diff(graph.indptr))
    graph.data[abs(times[rows] - times[graph.indices]) > WINDOW] = 0
    graph.eliminate_zeros()
    return DBSCAN(1, min_samples=LEAST_FIXES, metric="precomputed").fit_predict(graph)


def visits():
    fixes = trips(USERS)
    ours, labels = cpu_seconds(partial(our_visits, fixes))
    users = [own for _, own in fixes[fixes.user < PEER_USERS].groupby("user")]
    peer, theirs = cpu_seconds(lambda: list(map(peer_visits, users)), 1)
    peer *= len(fixes) / sum(map(len, users))
    agree = all(
        adjusted_rand_score(labels[own.index], found) == 1
        for own, found in zip(users, theirs, strict=True)
    )
    # A visit is found if it is the commonest among some cluster's fixes.
    clustered = fixes.visit[labels >= 0].groupby(labels[labels >= 0])
    found = set(clustered.agg(lambda visit: visit.mode()[0])) - {-1}
    made, score = fixes.visit.max() + 1, adjusted_rand_score(fixes.visit, labels)
    rows = [
        ["Fixes", f"{len(fixes):,}"],
        ["Visits found", judged(f"{len(found):,} of {made:,}", len(found) == made)],
        ["ARI", judged(f"{score:.4f}", score >= 0.99)],
        ["densweep", duration(ours)],
        [f"scikit-learn, scaled from {PEER_USERS} of {USERS} users", duration(peer)],
        ["Speed-up", judged(f"{peer / ours:.0f}x", peer / ours >= 20)],
        ["The same clusters", judged(str(agree), agree)],
    ]
    return table(["Visits by user", "Result"], rows)


def sweep_seconds(points, eps, **context):
    def sweep():
        grid = densweep.sweep(points, eps, MIN_PTS, threads=1, **context)
        return [grid.labels(*cell).max() for cell in product(eps, MIN_PTS)]

    return cpu_seconds(sweep)[0]


def context():
    rng, lines = np.random.default_rng(0), []
    for rows, columns in (300_000, 2), (20_000, 16):
        points = blobs(rows, columns)
        eps = eps_grid(points)
        plain = sweep_seconds(points, eps)
        cases = {
            "whole weights, 1 to 5": {"sample_weight": rng.integers(1, 6, rows)},
            "counts with zeros, mean 3": {"sample_weight": rng.poisson(3, rows)},
            "weights of 0.5 to 2": {"sample_weight": rng.uniform(0.5, 2, rows)},
            "exponential weights, mean 1": {"sample_weight": rng.exponential(1, rows)},
            "weights of 0 to 1": {"sample_weight": rng.random(rows)},
            "10,000 groups": {"by": rng.integers(0, 10_000, rows)},
        }
        for name, given in cases.items():
            ratio = sweep_seconds(points, eps, **given) / plain
            verdict = judged(f"{ratio:.2f}x", ratio <= 2)
            lines.append([f"{rows:,} x {columns}", name, duration(plain), verdict])
    return table(["An 18-cell sweep", "With", "Plain", "Time beside plain"], lines)


def summaries(rows=1_000_000, clusters=100_000):
    rng = np.random.default_rng(0)
    labels = rng.integers(0, clusters, rows)
    centers = rng.uniform([-80, -180], [80, 180], (clusters, 2))
    coordinates = centers[labels] + rng.normal(0, 1e-3, (rows, 2))
    times = pd.Series(pd.to_datetime(rng.integers(0, 10**9, rows), unit="s"))
    shown = pd.DataFrame({"name": rng.integers(0, 1000, rows).astype(str)})
    describe = partial(describe_places, labels, coordinates, rng.random(rows), times, shown)
    describing, places = cpu_seconds(describe, 2)
    outlining, outlines = cpu_seconds(partial(outline_places, labels, coordinates), 2)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "clusters.geojson"
        writing, _ = cpu_seconds(partial(write_geojson, places, outlines, path), 1)
    steps = {"Describing": describing, "Outlining": outlining, "Writing GeoJSON": writing}
    header = [f"{clusters:,} places of {rows:,} rows", "Time"]
    return table(header, [[step, duration(value)] for step, value in steps.items()])


SECTIONS = {section.__name__: section for section in (visits, context, summaries)}

if __name__ == "__main__":
    for name in sys.argv[1:] or SECTIONS:
        print(SECTIONS[name](), end="\n\n", flush=True)
