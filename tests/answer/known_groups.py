"""Small tables whose groups are known, and a short way to ask for their answer."""

import numpy as np

from densweep.answer.choice import choose_answer
from densweep.engine.source import coded
from densweep.methods.shared.method import Data


def data_of(table, metric="euclidean", threads=None):
    table, coding = coded(table, metric, None)
    return Data(table, coding, range(table.shape[1]), threads=threads)


def standardised(table):
    return (table - table.mean(axis=0)) / table.std(axis=0)


def answer_for(table, has_clusters=True, **options):
    return choose_answer(data_of(standardised(table)), None, has_clusters, **options)


def bells(centers, rows=60, spread=1.0, seed=0):
    truth = np.repeat(np.arange(len(centers)), rows)
    noise = np.random.default_rng(seed).normal(size=(len(truth), len(centers[0])))
    return np.array(centers)[truth] + noise * np.broadcast_to(spread, len(centers))[
        truth, None
    ], truth


def three_bells(rows=60):
    return bells([[0, 0, 0], [9, 0, 3], [0, 9, 6]], rows)


def two_rings():
    rng, truth = np.random.default_rng(0), np.arange(400) % 2
    angle, radius = rng.uniform(0, 2 * np.pi, 400), rng.normal(1 + truth, 0.06)
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)]), truth


def amounts(rows=600):
    """One skewed mass, with a wild row."""
    rng = np.random.default_rng(0)
    table = np.exp(rng.normal(size=(rows, 3)) + rng.normal(size=(rows, 1)))
    table[0] = 1e4
    return table
