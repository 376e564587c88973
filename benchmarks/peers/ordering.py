"""OPTICS and HDBSCAN, against their peers."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from recommendation import ari, labelled_sets, standardised
from sklearn.cluster import HDBSCAN, OPTICS
from workloads import blobs, subscribers

import densweep
from peers.race import Race, described, in_r, timed

_MIN_PTS, _LEAST_AGREEMENT = 10, 0.99


def races(data: Path) -> Iterator[Race]:
    table = blobs(20_000, 6)
    yield _optics_in_r("blobs", table, 3.0, 1.5)
    yield _optics_in_r("blobs", table, math.inf, 1.5)
    yield _optics_in_r("blobs", blobs(50_000, 2), 0.2, 0.1)
    yield _optics_in_r("blobs", blobs(5000, 30), 10.0, 6.0)
    yield _optics_in_scikit_learn("blobs", table)
    yield _hdbscan("blobs", blobs(100_000, 6), 100)
    yield _hdbscan("blobs", blobs(100_000, 2), 100)
    yield _hdbscan("subscribers", subscribers(20_000), 20)


def references(data: Path) -> Iterator[tuple[str, str, bool]]:
    """With no parameter given, ours should find the known groups better than scikit-learn's."""
    sets = [
        (standardised(table), truth)
        for _, table, truth in labelled_sets(data / "labelled")
        if truth.max() > truth.min() and len(table) < 2000  # scikit-learn's OPTICS is slow
    ]
    for method, peer in ("optics", OPTICS()), ("hdbscan", HDBSCAN(copy=True)):
        ours = np.mean([ari(truth, densweep.cluster(X, method).labels) for X, truth in sets])
        theirs = np.mean([ari(truth, peer.fit_predict(X)) for X, truth in sets])
        text = f"mean ARI {ours:.2f} against scikit-learn's {theirs:.2f}"
        yield f"{method}, defaults, {len(sets)} labelled sets", text, bool(ours >= theirs)


def _race(
    method: str,
    name: str,
    table: np.ndarray,
    parameters: dict[str, Any],
    peer: str,
    theirs: tuple[float, np.ndarray],
    target: float = 2.0,
) -> Race:
    densweep.cluster(table[:200], method)
    ours, [labels, *_] = timed(
        lambda: densweep.cluster(table, method, min_pts=_MIN_PTS, **parameters).labels
    )
    agreement = ari(labels, theirs[1].astype(int))
    setting = ", ".join(f"{key} = {value}" for key, value in parameters.items())
    return Race(
        f"{method}, {described(name, table)}, {setting}",
        peer,
        ours,
        theirs[0],
        target,
        f"labels agree to ARI {agreement:.4f}",
        agreement >= _LEAST_AGREEMENT,
    )


def _optics_in_r(name: str, table: np.ndarray, max_eps: float, eps: float) -> Race:
    # R's own way to run unbounded is to search only as far as the largest core distance.
    bound = max_eps if max_eps < math.inf else "NULL"
    call = f"extractDBSCAN(optics(x, eps = {bound}, minPts = {_MIN_PTS}), {eps})"
    theirs = in_r(table, "suppressMessages(library(dbscan))", call, "fit$cluster - 1")
    return _race("optics", name, table, {"max_eps": max_eps, "eps": eps}, "R dbscan", theirs)


def _optics_in_scikit_learn(name: str, table: np.ndarray) -> Race:
    cut = {"xi": 0.05, "min_cluster_size": 200}
    took, [labels, *_] = timed(lambda: OPTICS(min_samples=_MIN_PTS, **cut).fit_predict(table))
    return _race("optics", name, table, cut, "scikit-learn", (took, labels), target=50.0)


def _hdbscan(name: str, table: np.ndarray, size: int) -> Race:
    import fast_hdbscan

    # Its min_samples does not count the row itself.
    peer = fast_hdbscan.HDBSCAN(min_cluster_size=size, min_samples=_MIN_PTS - 1)
    peer.fit(table[:2000])
    took, [labels, *_] = timed(lambda: peer.fit_predict(table))
    return _race("hdbscan", name, table, {"min_cluster_size": size}, "fast_hdbscan", (took, labels))
