"""Where the constants of the vote come from: generated tables, and no public one.

Usage: python benchmarks/answer_constants.py peaks|votes [--seeds FIRST LAST]

`peaks` fits the chance that a fork of the density's tree parts two true groups.
`votes` scores the answer with each constant of the vote halved and doubled, or moved a little.
"""

import argparse
from unittest.mock import patch

import numpy as np
from answer import SUITES, ari, print_row
from answer_tables import generated, standardised
from sklearn.linear_model import LogisticRegression

import densweep
from densweep.answer import election
from densweep.answer.choice import choose_answer
from densweep.answer.result import DbscanResult
from densweep.engine.metrics import euclidean
from densweep.engine.search import neighbor_index
from densweep.engine.source import coded
from densweep.engine.workers import Workers
from densweep.methods.density.peak_candidates import DEPTH, MIN_PTS
from densweep.methods.density.peak_tree import Neighbors, PeakTree
from densweep.methods.mixtures import candidates
from densweep.methods.shared.method import Data

MOVES = [
    (candidates, "TOLERANCE", (0.03, 0.12)),
    (election, "BELL_VOTES", (2.0, 8.0)),
    (election, "DBSCAN_VOTES", (0.1, 0.5)),
    (election, "MOST_DIMENSIONS", (2.2, 3.0)),
    (election, "MOST_TILED", (0.15, 0.4)),
]


def forks(table, truth):
    """For each: the logs of its evidence, the rows, MinPts and the dimension; and if it is real."""
    index = neighbor_index(euclidean(table), min(DEPTH, len(table) - 1), Workers(1, 0))
    for min_pts in MIN_PTS:
        tree = PeakTree(index, Neighbors.of(index), min_pts)
        for fork in tree.forks:
            one, other = (np.bincount(truth[s] + 1, minlength=99)[1:] for s in fork.sides)
            is_real = min(one.sum(), other.sum()) > 5 and one @ other < one.sum() * other.sum() / 10
            dimension = min(tree.dimension(fork.sides[0]), 2)
            if fork.evidence > 0.1:
                yield (
                    *np.log([fork.evidence, len(table) / 1000, min_pts / 8, dimension / 2]),
                    is_real,
                )


def print_peaks(seeds):
    """The evidence is already over `chance_evidence`, so the ideal is 3, then 1, 0, 0 and 0."""
    tables = (each for each in generated("shapes", seeds) if not each[0].startswith("many"))
    found = np.array(
        [f for _, table, (truth,) in tables for f in forks(standardised(table), truth)]
    )
    fit = LogisticRegression(C=100, max_iter=1000).fit(found[:, :-1], found[:, -1])
    slope, *powers = fit.coef_[0]
    print_row(
        "Power of the evidence", "Even odds at", "Of the rows", "Of MinPts", "Of the dimension"
    )
    print_row(*["---"] * 5)
    print_row(slope, np.exp(-fit.intercept_[0] / slope), *(np.array(powers) / slope))


def study_inputs(table):
    """What a study hands to the choice: the rows, DBSCAN's best setting, and the verdict."""
    data = Data(*coded(table, "euclidean", None), range(table.shape[1]))
    if densweep.separation_test(table, replicates=19).verdict == "no clusters":
        return data, None, False
    found = densweep.recommend(table)
    return (
        data,
        DbscanResult(found[0].eps, found[0].min_pts, found[0].labels) if found else None,
        True,
    )


def print_votes(seeds):
    suites = [
        [(study_inputs(standardised(table)), truth) for _, table, (truth,) in generated(s, seeds)]
        for s in SUITES
    ]

    def means():
        for suite in suites:
            yield np.mean([ari(truth, choose_answer(*given).segments) for given, truth in suite])

    print_row("Constant", *SUITES)
    print_row(*["---"] * 3)
    print_row("As they are", *means())
    for module, name, values in MOVES:
        for value in values:
            with patch.object(module, name, value):
                print_row(f"{name} = {value}", *means())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["peaks", "votes"])
    parser.add_argument("--seeds", type=int, nargs=2, default=(0, 7))
    options = parser.parse_args()
    printer = print_peaks if options.part == "peaks" else print_votes
    printer(range(options.seeds[0], options.seeds[1] + 1))


if __name__ == "__main__":
    main()
