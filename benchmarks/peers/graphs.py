"""ROCK and CHAMELEON, against their peers."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score
from timing import seconds

import densweep
from peers.race import Race, described, in_r

_SHAPES, _SEEDS, _LEAST_ARI = ("t4_8k", "t7_10k", "t8_8k"), range(5), 0.85


def races(data: Path) -> Iterator[Race]:
    mushrooms = pd.read_csv(data / "tables/mushrooms.csv").drop(columns="type")
    yield _rock("mushrooms", mushrooms, k=20, theta=0.8)
    yield _rock("overlapping groups", _categories(1500), k=6, theta=0.3)
    yield _chameleon("t7_10k", *_labelled(data, "t7_10k"))
    yield _chameleon("t4_8k", *_labelled(data, "t4_8k"))
    yield _chameleon("overlapping blobs", *_blobs(4000, 20))


def references(data: Path) -> Iterator[tuple[str, str, bool]]:
    votes = pd.read_csv(data / "reference/votes.csv")
    found = densweep.cluster(votes.drop(columns="Class"), "rock", k=2, theta=0.73)
    parties = pd.crosstab(found.labels, votes["Class"]).loc[0:, ["republican", "democrat"]]
    counts = parties.to_numpy().tolist()
    yield (
        "ROCK, votes, theta = 0.73",
        f"republicans and democrats {counts}; {found.noise} outliers",
        counts == [[144, 22], [5, 201]] and found.noise == 63,
    )
    for name in _SHAPES:
        table, truth = _labelled(data, name)
        scores = [_ari(truth, _our_chameleon(table, truth, seed)) for seed in _SEEDS]
        text = f"ARI {min(scores):.3f} to {max(scores):.3f}"
        yield f"CHAMELEON, {name}, {len(scores)} seeds", text, min(scores) >= _LEAST_ARI


def _labelled(data: Path, name: str) -> tuple[np.ndarray, np.ndarray]:
    frame = pd.read_csv(data / f"labelled/{name}.csv")
    return frame.drop(columns="label").to_numpy(), frame["label"].to_numpy()


def _categories(rows: int) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    codes = rng.integers(2, 6, (6, 15))[rng.integers(0, 6, rows)]
    is_changed = rng.random(codes.shape) < 0.4
    return pd.DataFrame(np.where(is_changed, rng.integers(2, 6, codes.shape), codes))


def _blobs(rows: int, columns: int) -> tuple[np.ndarray, np.ndarray]:
    rng = np.random.default_rng(0)
    truth = rng.integers(0, 6, rows)
    return rng.normal(size=(6, columns))[truth] + rng.normal(size=(rows, columns)), truth


def _ari(truth: np.ndarray, labels: np.ndarray) -> float:
    """Over the rows that are not labelled noise."""
    return adjusted_rand_score(truth[truth >= 0], labels[truth >= 0])


def _our_chameleon(table: np.ndarray, truth: np.ndarray, seed: int = 0) -> np.ndarray:
    return densweep.cluster(table, "chameleon", k=int(truth.max()) + 1, seed=seed).labels


def _rock(name: str, frame: pd.DataFrame, k: int, theta: float) -> Race:
    """cba has no rule for outliers, so ours is switched off."""

    def ours() -> np.ndarray:
        return densweep.cluster(frame, "rock", k=k, theta=theta, min_size=1).labels

    items = pd.get_dummies(frame.astype(str)).to_numpy()
    theirs, labels = in_r(
        items,
        "suppressMessages(library(cba)); x <- x > 0",
        f"rockCluster(x, {k}, theta = {theta})",
        "fit$cl",
    )
    agreement = adjusted_rand_score(labels.astype(int), ours())
    case = f"ROCK, {described(name, frame)}, k = {k}, theta = {theta}"
    quality = f"ARI between the two {agreement:.4f}"
    return Race(case, "R cba", seconds(ours), theirs, 2.0, quality, agreement == 1)


def _chameleon(name: str, table: np.ndarray, truth: np.ndarray) -> Race:
    """Each side has its defaults, and the true k."""
    from pychameleon import Chameleon

    peer, our_ari = Chameleon(int(truth.max()) + 1), _ari(truth, _our_chameleon(table, truth))
    ours = seconds(lambda: _our_chameleon(table, truth))
    theirs = seconds(lambda: peer.fit(table), repeats=2)
    their_ari = _ari(truth, peer.labels_)
    case = f"CHAMELEON, {described(name, table)}"
    quality = f"ARI {our_ari:.3f} against {their_ari:.3f}"
    return Race(case, "chameleon-cluster", ours, theirs, 2.0, quality, our_ari >= their_ari)
