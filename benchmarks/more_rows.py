"""Do the verdict and the number of clusters hold as a table grows? Prints Markdown.

python benchmarks/more_rows.py [--rows 2000 20000] [--seeds 10]

Each cell gives, for each seed, the test's groups and then the recommendation's clusters.
"""

import argparse
import time

import numpy as np
from calibration import print_row

from densweep.engine.search import INDEX_DEPTH, Search, neighbor_index
from densweep.engine.source import coded
from densweep.engine.workers import Workers
from densweep.stats.setting.recommend import choose
from densweep.stats.significance.separation import SeparationTest

TRIANGLE = np.array([[0, 0], [1, 0], [0.5, 0.75**0.5]])
KINDS = {  # the centres in standard deviations, and each one's share of the rows
    "3 blobs, 10 sd apart": (10 * TRIANGLE, None),
    "3 blobs, 4 sd apart": (4 * TRIANGLE, None),
    "2 blobs, 3 sd apart": (3 * TRIANGLE[:2], None),
    "0.2% of the rows, 17 sd away": (17 * TRIANGLE[:2], [0.998, 0.002]),
    "20 blobs, 8 sd apart": (8 * np.indices((4, 5)).reshape(2, -1).T, None),
    "100 blobs, 8 sd apart": (8 * np.indices((10, 10)).reshape(2, -1).T, None),
}


def counts(kind, rows, seed, replicates):
    rng, (centres, shares) = np.random.default_rng([seed, rows]), KINDS[kind]
    table, coding = coded(rng.normal(rng.choice(centres, rows, p=shares)), "euclidean", None)
    points = coding.points(table)
    with Workers(None, table.size) as workers:
        search = Search(points, neighbor_index(points, INDEX_DEPTH, workers))
    test = SeparationTest(table, coding, seed)
    groups = test.conclude(test.observed(search), test.draw(range(replicates))).groups
    found = choose(search).recommendations
    best = f"{found[0].clusters} at MinPts {found[0].min_pts}" if found else "none"
    return f"{len(groups) or 'none'}; {best}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[2000, 20_000, 200_000, 2_000_000])
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--replicates", type=int, default=99)
    options = parser.parse_args()
    print_row("Data", *(f"{rows:,} rows" for rows in options.rows))
    print_row(*["---"] * (len(options.rows) + 1))
    for kind in KINDS:
        cells = (
            ", ".join(counts(kind, rows, seed, options.replicates) for seed in range(options.seeds))
            for rows in options.rows
        )
        print_row(kind, *cells)
    print(f"\n{time.process_time():.0f} CPU seconds")


if __name__ == "__main__":
    main()
