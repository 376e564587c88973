"""How well `recommend` finds known groups, and how often it stays silent on one mass.

Usage: python benchmarks/recommendation.py LABELLED_FOLDER [--seed N] [--large]
The folder holds CSV files whose last column is the true label, with -1 for noise.
"""

import argparse
import resource
import time
from itertools import product
from pathlib import Path

import numpy as np
import workloads
from sklearn.cluster import HDBSCAN
from sklearn.datasets import make_circles, make_moons
from sklearn.metrics import adjusted_rand_score

from densweep import sweep
from densweep.stats.setting.recommend import recommend

HEADINGS = ("First choice", "Best of three", "Best cell", "HDBSCAN")


def blobs(rng, sizes, columns, spreads=1.0, gap=7.0, noise=0.0):
    """Gaussians whose centres are at least `gap` mean spreads apart, with uniform noise."""
    spreads = np.broadcast_to(spreads, len(sizes))
    centers, side = np.empty((0, columns)), gap * spreads.mean()
    while len(centers) < len(sizes):
        trial = rng.uniform(0, side, columns) / np.sqrt(columns)
        needed = gap * (spreads[: len(centers)] + spreads[len(centers)]) / 2
        if (np.linalg.norm(centers - trial, axis=1) >= needed).all():
            centers = np.vstack([centers, trial])
        side *= 1.01
    truth = np.repeat(np.arange(len(sizes)), sizes)
    table = centers[truth] + rng.standard_normal((len(truth), columns)) * spreads[truth, None]
    stray = rng.uniform(table.min(axis=0), table.max(axis=0), (int(noise * len(truth)), columns))
    return np.vstack([table, stray]), np.append(truth, np.full(len(stray), -1))


def generated_sets(seed):
    rng = np.random.default_rng(seed)
    yield "3 blobs, 150 x 2", *blobs(rng, [50] * 3, 2)
    yield "3 blobs, 150 x 10", *blobs(rng, [50] * 3, 10, gap=9)
    yield "close blobs, 2,000 x 2", *blobs(rng, [500] * 4, 2, gap=4.5)
    yield "5 blobs, 2,000 x 20", *blobs(rng, [400] * 5, 20, gap=10)
    yield "unequal sizes, 2,000 x 4", *blobs(rng, [1400, 400, 140, 60], 4, gap=8)
    yield "unequal densities, 1,500 x 2", *blobs(rng, [500] * 3, 2, [0.3, 1, 2.5])
    yield "3% cluster, 1,000 x 3", *blobs(rng, [970, 30], 3, [1, 0.5], gap=9)
    yield "30% noise, 2,600 x 2", *blobs(rng, [500] * 4, 2, gap=12, noise=0.3)
    yield "10% noise, 3,300 x 8", *blobs(rng, [500] * 6, 8, gap=10, noise=0.1)
    yield "50 blobs, 5,000 x 2", *blobs(rng, [100] * 50, 2)
    yield "10 blobs, noise, 52,500 x 3", *blobs(rng, [5000] * 10, 3, gap=8, noise=0.05)
    yield "moons, 300 x 2", *make_moons(300, noise=0.07, random_state=seed)
    yield "moons, 5,000 x 2", *make_moons(5000, noise=0.1, random_state=seed)
    yield "thin rings, 400 x 2", *make_circles(400, noise=0.02, factor=0.5, random_state=seed)
    yield "rings, 1,000 x 2", *make_circles(1000, noise=0.05, factor=0.5, random_state=seed)
    table, truth = blobs(rng, [300] * 3, 2, gap=10)
    yield "sheared, 900 x 2", table @ [[0.6, -0.6], [-0.4, 0.8]], truth
    table, truth = blobs(rng, [80] * 9, 2, gap=6)
    yield "3 groups of 3 blobs, 720 x 2", table + 60 * np.eye(3, 2)[truth % 3], truth
    table, truth = blobs(rng, [1000] * 3, 2)
    yield "whole numbers, 3,000 x 2", table.round(), truth
    table, truth = blobs(rng, [100] * 3, 3, gap=8)
    yield "each row 10 times, 3,000 x 3", table.repeat(10, axis=0), truth.repeat(10)


def ring(rng, shape):
    angle = rng.uniform(0, 2 * np.pi, shape[0])
    return np.column_stack([np.cos(angle), np.sin(angle)]) + rng.normal(0, 0.03, (shape[0], 2))


MASSES = {
    "Gaussian": lambda rng, shape: rng.normal(size=shape),
    "correlated": lambda rng, shape: rng.normal(size=shape) @ rng.normal(size=(shape[1],) * 2),
    "uniform": lambda rng, shape: rng.random(shape),
    "lognormal": lambda rng, shape: rng.lognormal(size=shape),
    "Student, 2 d.f.": lambda rng, shape: rng.standard_t(2, shape),
    "rounded Gaussian": lambda rng, shape: rng.normal(0, 3, shape).round(),
    "lattice": lambda rng, shape: rng.integers(0, 6, shape).astype(float),
    "ring": ring,
}


def one_mass_tables(draw, seed):
    rng = np.random.default_rng(seed)
    for shape in product((30, 100, 300, 1000, 5000), (1, 2, 3, 6, 20)):
        yield standardised(draw(rng, shape))


def labelled_sets(folder):
    for path in sorted(folder.glob("*.csv")):
        table = np.loadtxt(path, delimiter=",", skiprows=1)
        yield path.stem, table[:, :-1], table[:, -1].astype(int)


def standardised(table):
    return (table - table.mean(axis=0)) / table.std(axis=0)


def ari(truth, labels):
    """Each noise row counts as a cluster of its own, on both sides."""
    alone = -1 - np.arange(len(truth))
    return adjusted_rand_score(*(np.where(each < 0, alone, each) for each in (truth, labels)))


def scores(table, truth):
    ours = [ari(truth, each.labels) for each in recommend(table)] or [0.0]
    grid = sweep(table, np.geomspace(0.01, 6, 138), (4, 8, 16, 32))
    best = max(ari(truth, grid.labels(*cell)) for cell in product(grid.eps, grid.min_pts))
    return ours[0], max(ours), best, ari(truth, HDBSCAN(copy=True).fit_predict(table))


def print_row(*cells):
    print("|", " | ".join(f"{c:.3f}" if isinstance(c, float) else c for c in cells), "|")


def print_heading(*cells):
    print()
    print_row(*cells)
    print_row(*["---"] * len(cells))


def print_scores(title, sets):
    print_heading(title, *HEADINGS)
    rows = []
    for name, table, truth in sets:
        if len(set(truth)) == 1:
            print_row(f"{name} (one mass)", f"{len(recommend(standardised(table)))} given", *"---")
            continue
        rows.append(scores(standardised(table), truth))
        print_row(name, *rows[-1])
    print_row(f"**Mean of {len(rows)}**", *np.mean(rows, axis=0))


def print_costs():
    """The peak is the process's so far, so the smaller table comes first."""
    recommend(workloads.blobs(3000, 2))  # loads the kernels
    print_heading("Blobs with noise", "Wall s", "CPU s", "Peak GiB", "Clusters")
    for rows, columns in ((1_000_000, 6), (10_000_000, 2)):
        table = workloads.blobs(rows, columns)
        wall, cpu = time.perf_counter(), time.process_time()
        best = recommend(table)[0]
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
        costs = time.perf_counter() - wall, time.process_time() - cpu, peak
        print_row(f"{rows:,} x {columns}", *costs, str(best.clusters))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labelled", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--large", action="store_true", help="only time two large tables")
    options = parser.parse_args()
    if options.large:
        print_costs()
        return
    print_scores("Labelled set", labelled_sets(options.labelled))
    print_scores("Generated set", generated_sets(options.seed))
    print_heading("One mass", "No recommendation")
    for name, draw in MASSES.items():
        silent = [not recommend(table) for table in one_mass_tables(draw, options.seed)]
        print_row(name, f"{sum(silent)} of {len(silent)} ({np.mean(silent):.0%})")


if __name__ == "__main__":
    main()
