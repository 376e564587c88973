"""Measure the separation test's false alarms and power, as Markdown.

python benchmarks/calibration.py                                   # a few CPU hours
python benchmarks/calibration.py --repeats 300:40 3000:8 100000:1  # a quick look
"""

import argparse
import re
import zlib

import calibration_tables as tables
import numpy as np
from joblib import Parallel, delayed
from scipy.stats import binomtest

from densweep.engine.source import coded
from densweep.stats.significance.dependence import dependence_test
from densweep.stats.significance.replicates import LEVEL
from densweep.stats.significance.separation import SeparationTest

SEED = 20270111  # the method was developed on other seeds
REPEATS = ["300:200", "3000:50", "100000:20"]


def finds_clusters(table, metric, seed, replicates):
    """The verdict of `separation_test`. Below the chance level, no replicate could change it."""
    test = SeparationTest(*coded(table, metric, None), seed)
    observed = test.observed()
    if all(look.score < 1 for look in observed):
        return False
    return test.conclude(observed, test.draw(range(replicates), 1)).verdict == "clusters"


def finds_dependence(table, metric, seed, _):
    return dependence_test(table, metric, replicates=19, seed=seed, threads=1).p_value <= LEVEL


def count_flagged(name, family, rows, repeats, decide, options):
    metric, make = family

    def one(repeat):
        rng = np.random.default_rng([options.seed, zlib.crc32(name.encode()), rows, repeat])
        return decide(make(rng, rows), metric, int(rng.integers(2**32)), options.replicates)

    return sum(Parallel(n_jobs=options.jobs)(delayed(one)(at) for at in range(repeats)))


def print_row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def measure(title, families, repeats, options, decide=finds_clusters):
    """Print a table, and return its counts by family and size."""
    print(f"\n### {title}\n")
    print_row("Data", *(f"{rows:,} rows" for rows in repeats))
    print_row(*["---"] * (len(repeats) + 1))
    counts = []
    for name, family in families.items():
        if not re.search(options.only, name):
            continue
        found = [count_flagged(name, family, *size, decide, options) for size in repeats.items()]
        print_row(name, *map("{}/{}".format, found, repeats.values()))
        counts.append(found)
    return np.array(counts)


def false_alarms(title, families, repeats, options, decide=finds_clusters):
    counts, tried = measure(title, families, repeats, options, decide), [*repeats.values()]
    if not len(counts):
        return
    pooled = zip(counts.sum(axis=0), np.multiply(tried, len(counts)), strict=True)
    print_row("Pooled", *(f"{count}/{total}, {count / total:.1%}" for count, total in pooled))
    worst = binomtest(counts.sum(axis=1).max(), sum(tried), LEVEL, alternative="greater")
    print(
        f"\nThe worst family has {worst.k} false alarms in {worst.n} tables. A true rate of 5% "
        f"gives at least as many with probability {worst.pvalue:.2f}."
    )


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--repeats", nargs="+", default=REPEATS, metavar="ROWS:TABLES")
    parser.add_argument("--replicates", type=int, default=99)
    parser.add_argument("--seed", type=int, default=SEED)
    parser.add_argument("--jobs", type=int, default=-1)
    parser.add_argument("--only", default="", metavar="PATTERN", help="run the families that match")
    options = parser.parse_args()
    repeats = dict(map(int, each.split(":")) for each in options.repeats)
    no_clusters = tables.NO_CLUSTERS | tables.EVEN_SHAPES | tables.OTHER_NO_CLUSTERS
    false_alarms("False alarms", no_clusters, repeats, options)
    # Clusters need every replicate, so they get fewer repeats.
    fewer = {rows: -(-count // 5) for rows, count in repeats.items()}
    clusters = tables.CLUSTERS | tables.OTHER_CLUSTERS | tables.FAINT_CLUSTERS
    measure("Clusters found", clusters, fewer, options)
    measure("Artefacts that are known to pass for clusters", tables.KNOWN_FAILURES, fewer, options)
    title = "False alarms of the dependence test, at 19 replicates"
    false_alarms(title, tables.UNRELATED, repeats, options, finds_dependence)


if __name__ == "__main__":
    main()
