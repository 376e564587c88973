"""Generated tables with known groups, on which the choice of an answer is developed.

`shapes` are pictures in two or three columns. `measurements` imitate what laboratories record.
In the truth, -1 marks background noise.
"""

import numpy as np
from answer_shapes import SHAPES, log_uniform, placed, shape, stacked, turned, uneven
from scipy.stats import special_ortho_group


def latent_classes(rng, groups, columns):
    """Classes that differ in a few hidden traits, of which each column is a noisy, bent mix.

    Like real classes, most are made of overlapping batches.
    """
    traits = int(min(columns, rng.integers(2, 6) + np.log2(groups)))
    usual = log_uniform(rng, 25, max(min(250, 1500 / groups), 40))
    skew, tails = rng.choice([0, 0.15, 0.3]), rng.choice([6, 12, 99])
    lumpiness, bend = rng.choice([0, 0.6, 0.9]), rng.choice([0, 0.1, 0.25])
    parts = []
    for rows in uneven(rng, groups, usual, rng.choice([0.1, 0.6])):
        part = rng.normal(size=(rows, traits)) / np.sqrt(rng.chisquare(tails, (rows, 1)) / tails)
        part = np.expm1(skew * part) / skew if skew else part
        batches = rng.normal(0, lumpiness, (rng.integers(2, 6), traits))
        part += (batches - batches.mean(axis=0))[rng.integers(len(batches), size=rows)]
        parts.append(turned(rng, part / part.std() * rng.lognormal(0, 0.25, traits)))
    radii = rng.lognormal(0, 0.25, groups)
    hidden, truth = stacked(placed(rng, parts, radii, rng.uniform(3.5, 6.5)))
    mix = special_ortho_group.rvs(columns, random_state=rng)[:traits]
    noise = rng.normal(size=(len(truth), columns)) * radii[truth, None] * log_uniform(rng, 0.1, 0.6)
    table = standardised(hidden @ mix + noise)
    return standardised(table + bend * table * np.roll(table, 1, axis=1)), truth


def plain(rng):
    return latent_classes(rng, rng.integers(2, 7), int(log_uniform(rng, 4, 30)))


def skewed(rng):
    table, truth = plain(rng)
    return np.exp(table * rng.uniform(0.1, 0.8, table.shape[1])), truth


def scored(rng):
    """Marks on a short scale, often piled up at its foot."""
    table, truth = latent_classes(rng, rng.integers(2, 7), int(log_uniform(rng, 7, 35)))
    shift = rng.uniform(-0.3, 1.5, table.shape[1])
    return np.clip((table + shift) * rng.uniform(1, 3), 0, 9).round(), truth


def sized(rng):
    """Every column grows with the size of the specimen."""
    table, truth = latent_classes(rng, rng.integers(2, 5), int(log_uniform(rng, 4, 24)))
    size = rng.normal(size=(len(table), 1)) * log_uniform(rng, 0.7, 5)
    return np.exp(0.15 * standardised(table + size)), truth


def diluted(rng):
    table, truth = plain(rng)
    rows, columns = table.shape
    flags = rng.random((rows, rng.integers(0, 3))) < rng.uniform(0.03, 0.3)
    return np.hstack([table, rng.gamma(3, size=(rows, rng.integers(1, columns))), flags]), truth


def deviant(rng):
    """A tight normal class, and looser classes that stray from it."""
    columns, rows = int(log_uniform(rng, 4, 25)), int(log_uniform(rng, 100, 450))
    parts = [rng.normal(size=(rows, columns))]
    for _ in range(rng.integers(1, 4)):
        count = int(rows * rng.uniform(0.2, 0.7))
        way = turned(rng, np.eye(1, columns)) * rng.uniform(5, 8) * (columns / 4) ** 0.25
        spread = rng.lognormal(0.4, 0.4, columns)
        parts.append(
            rng.gamma(7, 1 / 7, (count, 1)) * way + rng.normal(0, spread, (count, columns))
        )
    return stacked(parts)


def many_classes(rng):
    table, truth = latent_classes(rng, rng.integers(8, 31), int(log_uniform(rng, 6, 30)))
    return np.exp(table * rng.uniform(0.01, 0.4, table.shape[1])), truth


def wide(rng):
    return latent_classes(rng, rng.integers(2, 9), int(log_uniform(rng, 50, 500)))


MEASUREMENTS = [plain, skewed, scored, sized, diluted, deviant, many_classes, wide]


def standardised(table):
    spread = table.std(axis=0)
    return (table - table.mean(axis=0)) / np.where(spread > 0, spread, 1)


def generated(suite, seeds):
    """Yield each table's name, its columns, and a list of its one reference labelling."""
    for number, draw in enumerate(SHAPES if suite == "shapes" else MEASUREMENTS):
        for seed in seeds:
            rng = np.random.default_rng([number, seed])
            table, truth = shape(rng, draw) if suite == "shapes" else draw(rng)
            order = rng.permutation(len(table))
            yield f"{draw.__name__} {seed}", table[order], [truth[order]]
