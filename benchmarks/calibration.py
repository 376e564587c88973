"""Measure the separation test's false alarms, power and speed, as Markdown.

python benchmarks/calibration.py LABELLED_FOLDER   # CSV files with columns x1..xd,label
python benchmarks/calibration.py --speed
"""

import argparse
import time
import zlib
from pathlib import Path

import calibration_tables as tables
import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from scipy.stats import binomtest

from densweep.engine.source import coded
from densweep.stats.significance.dependence import dependence_test
from densweep.stats.significance.nulls import Lump
from densweep.stats.significance.preparation import prepare
from densweep.stats.significance.replicates import LEVEL
from densweep.stats.significance.separation import SeparationTest, separation_test
from densweep.stats.significance.views import views

SEED = 20270102  # the method's constants were chosen on other seeds
REPLICATES, BATCH = 99, 11
REPEATS = {300: 200, 3000: 50}
LEAST_POWER = dict(zip(tables.CLUSTERS, (0.95, 0.95, 0.8, 0.8), strict=True))
WITHOUT_CLUSTERS = {"golfball"}
PEER_EPS_VALUES = 71


def finds_clusters(table, metric, seed):
    """The verdict of `separation_test`, but stopping once it can only be "no clusters"."""
    test = SeparationTest(*coded(table, metric, None), seed)
    observed = test.observed()
    counted = test.counted(observed)
    draws = np.empty((0, len(observed)))
    while len(draws) < REPLICATES:
        # A draw that matches the data's best score has at least the data's statistic.
        matched = (draws >= observed).sum(axis=0)[counted]
        if ((1 + matched) / (1 + REPLICATES) > LEVEL).all():
            return False
        draws = np.vstack([draws, test.draw(range(len(draws), len(draws) + BATCH))])
    return test.conclude(observed, draws).verdict == "clusters"


def finds_dependence(table, metric, seed):
    return dependence_test(table, metric, replicates=19, seed=seed).p_value <= LEVEL


def count_flagged(name, family, rows, repeats, seed, decide):
    metric, make = family
    rngs = [
        np.random.default_rng([seed, zlib.crc32(name.encode()), rows, at]) for at in range(repeats)
    ]
    drawn = [(make(rng, rows), metric, int(rng.integers(2**32))) for rng in rngs]
    return sum(Parallel(n_jobs=-1)(delayed(decide)(*each) for each in drawn))


def share(count, repeats):
    low, high = binomtest(count, repeats).proportion_ci()
    return f"{count}/{repeats}, {count / repeats:.1%} ({low:.1%} to {high:.1%})"


def excess_p_value(result):
    return binomtest(*result, LEVEL, alternative="greater").pvalue


def print_row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def print_head(title, *columns):
    print(f"\n### {title}\n")
    print_row(*columns)
    print_row(*["---"] * len(columns))


def measure(title, families, repeats, seed, last_column, judge, decide=finds_clusters):
    """Print a table, and return its counts by family and size."""
    print_head(title, "Data", *(f"{rows:,} rows" for rows in repeats), last_column)
    counts = []
    for name, family in families.items():
        counts.append(
            [count_flagged(name, family, *size, seed, decide) for size in repeats.items()]
        )
        results = list(zip(counts[-1], repeats.values(), strict=True))
        print_row(name, *(share(*each) for each in results), judge(name, results))
    return np.array(counts)


def false_alarms(title, families, repeats, seed, decide=finds_clusters):
    def judge(_, results):
        corrected = min(1.0, min(map(excess_p_value, results)) * len(families))
        return f"{'YES' if corrected <= LEVEL else 'no'} (p = {corrected:.2g})"

    counts = measure(title, families, repeats, seed, "Above 5%?", judge, decide)
    pooled = list(
        zip(counts.sum(axis=0), np.multiply([*repeats.values()], len(counts)), strict=True)
    )
    is_above = any(count > LEVEL * total for count, total in pooled)
    remark = f"YES (p = {min(map(excess_p_value, pooled)):.2g})" if is_above else "no"
    print_row("Pooled", *(share(*each) for each in pooled), remark)


def power(name, results):
    is_met = all(count >= LEAST_POWER[name] * total for count, total in results)
    return f"{LEAST_POWER[name]:.0%}: {'met' if is_met else 'MISSED'}"


def labelled_sets(folder, seed):
    print_head("Labelled sets, standardised", "Set", "Rows tested", "p", "Verdict", "Right?")
    for path in sorted(folder.glob("*.csv")):
        table = tables.standard(pd.read_csv(path).drop(columns="label").to_numpy())
        result = separation_test(table, replicates=REPLICATES, seed=seed)
        is_right = (result.verdict == "clusters") != (path.stem in WITHOUT_CLUSTERS)
        cells = f"{result.rows_tested:,}", f"{result.p_value:.2f}", result.verdict
        print_row(path.stem, *cells, "yes" if is_right else "NO")


def timed(task):
    wall, cpu = time.perf_counter(), time.process_time()
    task()
    return time.perf_counter() - wall, time.process_time() - cpu


def speed(seed, peer_tables):
    """The test reads every eps. The peer is asked only for a grid of them, and scores nothing."""
    from dbscan import DBSCAN
    from scipy.spatial import KDTree

    rng = np.random.default_rng(seed)
    table = tables.gaussian(rng, 2000, 6)
    separation_test(table, replicates=2)  # loads the compiled kernels
    ours = min(timed(lambda: separation_test(table, replicates=REPLICATES)) for _ in range(3))

    data = prepare(*coded(table, "euclidean", None), rng)
    lump, cells = Lump(*data, rng), []
    for parts in [data.parts, *(lump.draw(rng) for _ in range(peer_tables - 1))]:
        for view in views(parts, False, rng):
            points = np.ascontiguousarray(view.values)
            radii = KDTree(points).query(points, view.min_pts)[0]
            ends = np.quantile(radii[:, 0], 0.01), np.quantile(radii[:, -1], 0.99)
            grid = np.geomspace(*ends, PEER_EPS_VALUES)
            cells += [(points, eps, min_pts) for eps in grid for min_pts in view.min_pts]
    scale = (REPLICATES + 1) / peer_tables
    peer = scale * np.array(timed(lambda: [DBSCAN(*cell) and None for cell in cells]))

    print_head(f"{REPLICATES} replicates on 2,000 rows x 6 columns", "", "Wall s", "CPU s")
    print_row("separation_test, best of 3", *(f"{each:.2f}" for each in ours))
    looped = f"dbscan, {round(scale * len(cells)):,} cells ({len(cells):,} timed)"
    print_row(looped, *(f"{each:.1f}" for each in peer))
    print_row("Ratio", *(f"{each:.0f}x" for each in peer / ours))


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("labelled", nargs="?", type=Path, help="the folder of labelled sets")
    parser.add_argument("--repeats", type=int, help="at 300 rows, and a quarter as many at 3,000")
    parser.add_argument("--seed", type=int, default=SEED)
    parser.add_argument("--speed", action="store_true", help="only time the test against dbscan")
    parser.add_argument(
        "--peer-tables", type=int, default=REPLICATES + 1, help="time dbscan on fewer, and scale up"
    )
    given = parser.parse_args()
    if given.labelled and not any(given.labelled.glob("*.csv")):
        parser.error(f"{given.labelled} holds no CSV files")
    if given.speed:
        speed(given.seed, given.peer_tables)
        return
    repeats = {300: given.repeats, 3000: -(-given.repeats // 4)} if given.repeats else REPEATS
    plan = repeats, given.seed
    false_alarms("False alarms: numeric columns", tables.NO_CLUSTERS, *plan)
    false_alarms("False alarms: even and curved shapes", tables.EVEN_SHAPES, *plan)
    false_alarms("False alarms: other metrics", tables.OTHER_NO_CLUSTERS, *plan)
    measure("Clusters found", tables.CLUSTERS, *plan, "Target", power)
    # Clusters need every replicate, so the rows that have no target get fewer repeats.
    fewer = {rows: -(-count // 4) for rows, count in repeats.items()}
    for title, families in {
        "Clusters found: other metrics": tables.OTHER_CLUSTERS,
        "Clusters found: faint ones": tables.FAINT_CLUSTERS,
        "Flagged: artefacts that are known to pass for clusters": tables.KNOWN_FAILURES,
    }.items():
        measure(
            title, families, fewer, given.seed, "Metric", lambda name, _, of=families: of[name][0]
        )
    if given.labelled:
        labelled_sets(given.labelled, given.seed)
    title = "False alarms of the dependence test, at 19 replicates"
    false_alarms(title, tables.UNRELATED, *plan, finds_dependence)


if __name__ == "__main__":
    main()
