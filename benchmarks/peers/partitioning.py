"""PAM, CLARA, CLARANS, k-means and the Gaussian mixture, against their peers."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist
from workloads import blobs, subscribers

import densweep
from peers.race import LIBRARY_TARGET, Race, described, in_r, timed

RUSPINI = {
    3: ([16, 31, 51], 21.59293),
    4: ([9, 31, 51, 69], 11.48637),
    5: ([9, 31, 46, 51, 69], 10.39579),
}


def races(data: Path) -> Iterator[Race]:
    for method in ("pam", "clara", "clarans", "kmeans", "mixture"):
        densweep.cluster(blobs(300, 2), method, k=3)
    yield _pam("blobs", blobs(5000, 6), 20)
    yield _pam("subscribers", subscribers(5000), 100)
    yield _pam("blobs", blobs(3000, 60), 5)
    yield _clara("blobs", blobs(100_000, 6), 20)
    yield _clara("subscribers", subscribers(100_000), 5)
    yield _clarans("blobs", blobs(100_000, 6), 20)
    yield _clarans("subscribers", subscribers(20_000), 5)
    yield _kmeans("blobs", blobs(100_000, 6), 20)
    yield _kmeans("blobs", blobs(100_000, 6), 4)
    yield _kmeans("blobs", blobs(20_000, 60), 5)
    yield _kmeans("blobs", blobs(1000, 4), 3)
    yield _mixture("blobs", blobs(100_000, 6), 10)
    yield _mixture("subscribers", subscribers(20_000), 5)


def references(data: Path) -> Iterator[tuple[str, str, bool]]:
    table = np.loadtxt(data / "reference" / "ruspini.csv", delimiter=",", skiprows=1)
    for k, wanted in RUSPINI.items():
        found: Any = densweep.cluster(table, "pam", k=k)
        medoids, cost = sorted(found.medoids.tolist()), round(found.cost, 5)
        text = f"medoids {medoids}, mean distance {cost}"
        yield f"PAM, ruspini, k = {k}", text, (medoids, cost) == wanted


def _time_and_cost(work: Callable[[], float]) -> tuple[float, float]:
    """The time, and the median cost over the same runs."""
    took, costs = timed(work)
    return took, float(np.median(costs))


def _race(
    method: str, name: str, table: np.ndarray, k: int, peer: str, theirs: tuple[float, float]
) -> Race:
    def cost() -> float:
        found: Any = densweep.cluster(table, method, k=k)
        return -found.log_likelihood if method == "mixture" else found.cost

    ours = _time_and_cost(cost)
    return Race(
        f"{method}, {described(name, table)}, k = {k}",
        peer,
        ours[0],
        theirs[0],
        LIBRARY_TARGET if peer == "scikit-learn" else 2.0,
        f"cost {ours[1]:.6g} against {theirs[1]:.6g}",
        ours[1] <= theirs[1] + 1e-9 * abs(theirs[1]),
    )


def _pam(name: str, table: np.ndarray, k: int) -> Race:
    from kmedoids import fasterpam

    seeds = iter(range(100))  # its start is random
    theirs = _time_and_cost(
        lambda: fasterpam(cdist(table, table), k, random_state=next(seeds)).loss / len(table)
    )
    return _race("pam", name, table, k, "SciPy and kmedoids FasterPAM", theirs)


def _clara(name: str, table: np.ndarray, k: int) -> Race:
    """R's default samples are smaller than ours, which makes it quicker."""
    call = f"clara(x, {k}, keep.data = FALSE, medoids.x = FALSE, pamLike = TRUE)"
    time, (cost,) = in_r(table, "library(cluster)", call, "fit$objective")
    return _race("clara", name, table, k, "R cluster", (time, cost))


def _clarans(name: str, table: np.ndarray, k: int) -> Race:
    from clarans import FastCLARANS

    model = FastCLARANS(n_clusters=k, random_state=0)
    theirs = _time_and_cost(lambda: model.fit(table).inertia_ / len(table))
    return _race("clarans", name, table, k, "scikit-clarans FastCLARANS", theirs)


def _kmeans(name: str, table: np.ndarray, k: int) -> Race:
    from sklearn.cluster import KMeans

    theirs = _time_and_cost(lambda: KMeans(k, n_init=10, random_state=0).fit(table).inertia_)
    return _race("kmeans", name, table, k, "scikit-learn", theirs)


def _mixture(name: str, table: np.ndarray, k: int) -> Race:
    from sklearn.mixture import GaussianMixture

    regularization = densweep.cluster(table, "mixture", k=k).parameters["regularization"]

    def cost() -> float:
        model = GaussianMixture(k, reg_covar=regularization, random_state=0).fit(table)
        model.predict_proba(table).argmax(axis=1)
        return -model.lower_bound_

    return _race("mixture", name, table, k, "scikit-learn", _time_and_cost(cost))
