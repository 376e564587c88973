"""DENCLUE against the engine's own sweep, CLIQUE against ELKI, and what their defaults find."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import workloads
from sklearn.metrics import adjusted_rand_score
from timing import duration, seconds

import densweep
from peers import elki
from peers.race import Race, described

PLANTED = [3, 11, 27], [5, 8, 20]
LEAST_MEAN_ARI = 0.75


def races(data: Path) -> Iterator[Race]:
    yield against_sweep("blobs", workloads.blobs(100_000, 2))
    yield against_sweep("other blobs", workloads.blobs(100_000, 2, seed=7))
    yield against_sweep("rounded blobs", workloads.blobs(100_000, 2, seed=3).round(1))
    yield against_elki(elki.off_the_grid_lines(planted(100_000), 10), 10, 0.015005)


def against_elki(table: np.ndarray, intervals: int, density: float) -> Race:
    def ours() -> list:
        found = densweep.cluster(table, "clique", intervals=intervals, density=density)
        return sorted([it["positions"], unit] for it in found.subspaces for unit in it["units"])

    theirs, expected = elki.dense_units(table, intervals, density)
    is_same = ours() == expected
    quality = f"{'the same' if is_same else 'not its'} {len(expected)} dense units"
    case = f"CLIQUE, {len(table):,} x {table.shape[1]}"
    return Race(case, "ELKI", seconds(ours), theirs, 2, quality, is_same)


def against_sweep(name: str, points: np.ndarray) -> Race:
    eps = workloads.eps_grid(np.random.default_rng(0).permutation(np.unique(points, axis=0)))

    def sweep() -> list[np.ndarray]:
        grid = densweep.sweep(points, eps, workloads.MIN_PTS)
        return [grid.labels(each, min_pts) for each in eps for min_pts in workloads.MIN_PTS]

    found = densweep.cluster(points, "denclue")
    error = density_error(points, found.density, found.parameters["bandwidth"])
    return Race(
        f"DENCLUE, {described(name, points)}",
        "the engine's 18-cell sweep",
        seconds(lambda: densweep.cluster(points, "denclue")),
        seconds(sweep, 5),
        1 / 20,
        f"{found.clusters} clusters; density within {error:.1%} of the full sum at 200 rows",
        error < 0.02,
    )


def density_error(points: np.ndarray, density: np.ndarray, bandwidth: float) -> float:
    squares = (np.square((points - row) / bandwidth).sum(axis=1) for row in points[:200])
    exact = [np.exp(-each / 2).sum() for each in squares]
    return float(np.abs(density[:200] / exact - 1).max())


def references(data: Path) -> Iterator[tuple[str, str, bool]]:
    yield labelled_tables(data)
    table = planted(100_000)
    for parameters in {}, {"intervals": 10, "density": 0.015}:
        found = densweep.cluster(table, "clique", **parameters)
        named = sorted({tuple(each["columns"]) for each in found.subspaces if each["columns"][2:]})
        took = seconds(lambda given=parameters: densweep.cluster(table, "clique", **given))
        yield (
            f"CLIQUE, 100,000 x 30, clusters planted in 3 columns, {parameters or 'defaults'}",
            f"subspaces of three or more columns: {named}, in {duration(took)}",
            named == list(map(tuple, PLANTED)),
        )


def labelled_tables(data: Path) -> tuple[str, str, bool]:
    """The rules for the defaults were chosen on these tables, so new ones may fare worse."""
    scores = {}
    for path in sorted((data / "labelled").glob("*.csv")):
        table = pd.read_csv(path)
        truth = table.pop("label")
        if truth.nunique() > 1:
            found = densweep.cluster((table - table.mean()) / table.std(ddof=0), "denclue")
            scores[path.stem] = adjusted_rand_score(pd.factorize(truth)[0], found.labels)
    mean, worst = np.mean(list(scores.values())), min(scores, key=scores.get)
    return (
        f"DENCLUE with defaults, {len(scores)} standardised labelled tables",
        f"mean ARI {mean:.2f}; the lowest is {scores[worst]:.2f}, on {worst}",
        bool(mean >= LEAST_MEAN_ARI),
    )


def planted(rows: int) -> np.ndarray:
    """Uniform noise, but for two tenths of the rows, which each gather in three columns."""
    rng, size = np.random.default_rng(0), rows // 10
    table = rng.random((rows, 30))
    for at, columns in enumerate(PLANTED):
        centre = rng.uniform(0.2, 0.8, 3)
        table[at * size : (at + 1) * size, columns] = rng.normal(centre, 0.02, (size, 3))
    return rng.permutation(table)
