"""How well the answer finds known groups, beside its peers.

Usage: python benchmarks/answer.py [--suites FOLDER] [--seeds FIRST LAST] [--each] [--no-peers]
       python benchmarks/answer.py --times

Without a folder it scores generated tables. The folder holds `measurements` and `shapes`, each with
a file NAME.npz for a table: `X`, and in `labels` one or more reference labellings, -1 for noise.
The peers that are told k get the number of classes. Genie and Lumbermark run if they are installed.
"""

import argparse
import time
from collections import defaultdict
from importlib.util import find_spec
from itertools import product
from pathlib import Path

import numpy as np
import workloads
from answer_tables import generated, standardised
from sklearn.cluster import HDBSCAN, KMeans
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture

import densweep
from densweep.answer.checks import check_answer
from densweep.answer.choice import choose_answer
from densweep.engine.source import coded
from densweep.methods.shared.method import Data

SUITES = ("measurements", "shapes")


def mixture_by_bic(table):
    tried = product(range(1, 10), ("full", "tied", "diag"))
    fits = [
        GaussianMixture(k, covariance_type=kind, random_state=0).fit(table) for k, kind in tried
    ]
    return min(fits, key=lambda fit: fit.bic(table)).predict(table)


def told_k():
    peers = {"k-means": lambda k: KMeans(k, n_init=10, random_state=0)}
    peers["Mixture"] = lambda k: GaussianMixture(k, random_state=0)
    if find_spec("genieclust"):
        from genieclust import Genie

        peers["Genie"] = Genie
    if find_spec("lumbermark"):
        from lumbermark import Lumbermark

        peers["Lumbermark"] = Lumbermark
    return peers


def ari(truth, labels):
    """Over the rows that have a class. A row called noise is a cluster of its own."""
    apart = np.where(labels < 0, -1 - np.arange(len(labels)), labels)
    return adjusted_rand_score(truth[truth >= 0], apart[truth >= 0])


def scores(table, references, with_peers):
    """By contestant: its score against the reference that suits it best."""
    # The comparison has no part in the answer, so only DBSCAN is in it.
    study = densweep.analyze(table, methods=["dbscan"])
    table = standardised(table)
    recommended = densweep.recommend(table)
    automatic = {
        "Answer": study.labels["segment"].fillna(-1).to_numpy(int),
        "DBSCAN": recommended[0].labels if recommended else np.zeros(len(table), int),
    }
    if with_peers:
        automatic["HDBSCAN"] = HDBSCAN(copy=True).fit_predict(table)
        automatic["Mixture by BIC"] = mixture_by_bic(table)
    found = {name: max(ari(t, labels) for t in references) for name, labels in automatic.items()}
    for name, model in told_k().items() if with_peers else ():
        told = (ari(t, model(len(set(t) - {-1})).fit_predict(table)) for t in references)
        found[f"{name}, told k"] = max(told)
    return found


def stored(folder):
    for path in sorted(folder.glob("*.npz")):
        with np.load(path) as saved:
            yield path.stem, saved["X"].astype(float), saved["labels"]


def print_row(*cells):
    texts = (f"{cell:.3f}" if isinstance(cell, float) else cell for cell in cells)
    print("|", " | ".join(texts), "|", flush=True)


def print_scores(suite, tables, options):
    by_family = defaultdict(list)
    for name, table, references in tables:
        found = scores(table, references, not options.no_peers)
        by_family[name.split()[0]].append(list(found.values()))
    print_row(suite, *found)
    print_row(*["---"] * (len(found) + 1))
    for family, rows in by_family.items() if options.each else ():
        print_row(family, *np.mean(rows, axis=0))
    every = np.vstack(list(by_family.values()))
    print_row(f"Mean of {len(every)}", *every.mean(axis=0))
    print()


def print_times():
    """CPU seconds. The first table only loads the kernels."""
    print_row("Blobs with noise", "Choice", "Checks", "Mixture by BIC, on up to 1,000 x 20")
    print_row(*["---"] * 4)
    for rows, columns in ((300, 6), (1000, 6), (10_000, 2), (5000, 500), (1_000_000, 6)):
        table = standardised(workloads.blobs(rows, columns))
        data = Data(*coded(table, "euclidean", None), range(columns))
        times = [time.process_time()]
        answer = choose_answer(data, None, True)
        times.append(time.process_time())
        check_answer(data, answer)
        times.append(time.process_time())
        mixture_by_bic(table[:1000, :20])
        print_row(f"{rows:,} x {columns}", *np.diff([*times, time.process_time()]))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--suites", type=Path)
    parser.add_argument("--seeds", type=int, nargs=2, default=(100, 102))
    parser.add_argument("--each", action="store_true", help="a line for each table or family")
    parser.add_argument("--no-peers", action="store_true")
    parser.add_argument("--times", action="store_true", help="only time the choice")
    options = parser.parse_args()
    if options.times:
        print_times()
        return
    seeds = range(options.seeds[0], options.seeds[1] + 1)
    for suite in SUITES:
        tables = stored(options.suites / suite) if options.suites else generated(suite, seeds)
        print_scores(suite, tables, options)


if __name__ == "__main__":
    main()
