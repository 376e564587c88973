"""AGNES, DIANA and BIRCH, against SciPy, R's cluster and scikit-learn."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from scipy.cluster import hierarchy
from sklearn.cluster import Birch
from sklearn.metrics import adjusted_rand_score
from timing import seconds
from workloads import blobs, subscribers

import densweep
from densweep.methods.shared.criteria import distances_to_means
from peers.race import LIBRARY_TARGET, Race, described, in_r, timed

COEFFICIENTS = {
    ("diana", "agriculture"): 0.8711062,
    ("diana", "ruspini"): 0.9605662,
    ("agnes", "agriculture"): 0.7818932,
}
AGRICULTURE_DIAMETERS = [
    *(1.649242, 2.220360, 2.435159, 2.773085, 3.140064, 4.850773),
    *(5.162364, 6.723095, 8.052950, 12.56742, 24.03539),
]


def races(data: Path) -> Iterator[Race]:
    for method, options in (("agnes", {"linkage": "single"}), ("diana", {}), ("birch", {})):
        densweep.cluster(blobs(3000, 2), method, k=3, **options)
    yield _agnes("blobs", blobs(10_000, 6), "average")
    yield _agnes("blobs", blobs(10_000, 6), "single")
    yield _agnes("subscribers", subscribers(3000), "centroid")
    yield _agnes("blobs", blobs(3000, 60), "ward")
    yield _agnes("blobs", blobs(500, 2), "complete")
    yield _birch("blobs", blobs(100_000, 6), threshold=1.5)
    yield _birch("subscribers", subscribers(100_000), threshold=0.5)
    yield _birch("blobs", blobs(20_000, 60), threshold=8.0)
    yield _diana("subscribers", subscribers(1000))
    yield _diana("blobs", blobs(3000, 6))


def references(data: Path) -> Iterator[tuple[str, str, bool]]:
    def fitted(method: str, name: str) -> Any:
        table = np.loadtxt(data / "reference" / f"{name}.csv", delimiter=",", skiprows=1)
        return densweep.cluster(table, method, k=2)

    for (method, name), wanted in COEFFICIENTS.items():
        found = round(fitted(method, name).coefficient, 7)
        yield f"{method.upper()}, {name}", f"coefficient {found}", found == wanted
    heights = [float(f"{height:.7g}") for height in fitted("diana", "agriculture").tree[:, 2]]
    yield "DIANA, agriculture", f"heights {heights}", heights == AGRICULTURE_DIAMETERS


def _agreement(found: Any, labels: np.ndarray, heights: np.ndarray) -> tuple[str, bool]:
    agreement = adjusted_rand_score(labels, found.labels)
    error = np.abs(np.sort(heights) - np.sort(found.tree[:, 2])).max()
    return f"ARI {agreement:.3f}; heights within {error:.1g}", agreement == 1 and error < 1e-9


def _agnes(name: str, table: np.ndarray, linkage: str, k: int = 20) -> Race:
    def by_scipy() -> tuple[np.ndarray, np.ndarray]:
        tree = hierarchy.linkage(table, linkage)
        return hierarchy.fcluster(tree, k, "maxclust"), tree[:, 2]

    theirs, [(labels, heights), *_] = timed(by_scipy, patience=1.0)
    k = int(labels.max())  # at an inversion, SciPy gives fewer clusters than it is asked for
    ours, [found, *_] = timed(lambda: densweep.cluster(table, "agnes", k=k, linkage=linkage))
    case = f"AGNES {linkage}, {described(name, table)}"
    return Race(case, "SciPy", ours, theirs, LIBRARY_TARGET, *_agreement(found, labels, heights))


def _diana(name: str, table: np.ndarray, k: int = 20) -> Race:
    ours, [found, *_] = timed(lambda: densweep.cluster(table, "diana", k=k))
    call = "diana(x, keep.diss = FALSE, keep.data = FALSE)"
    theirs, answer = in_r(table, "library(cluster)", call, f"cutree(fit, {k}), fit$height")
    quality = _agreement(found, answer[: len(table)], answer[len(table) :])
    return Race(f"DIANA, {described(name, table)}", "R cluster", ours, theirs, 50, *quality)


def _birch(name: str, table: np.ndarray, threshold: float, k: int = 20) -> Race:
    ours, [found, *_] = timed(lambda: densweep.cluster(table, "birch", k=k, threshold=threshold))
    peer = Birch(threshold=threshold, n_clusters=k)
    theirs = seconds(lambda: peer.fit(table), patience=1.0)
    our_cost, their_cost = (
        np.mean(distances_to_means(table, labels) ** 2) for labels in (found.labels, peer.labels_)
    )
    quality = (
        f"mean squared distance to means {our_cost:.4g} against {their_cost:.4g}; "
        f"{len(found.sizes):,} subclusters against {len(peer.subcluster_centers_):,}"
    )
    case = f"BIRCH, {described(name, table)}, threshold {threshold}"
    return Race(case, "scikit-learn", ours, theirs, 2, quality, our_cost <= their_cost * (1 + 1e-9))
