"""Generated pictures in two or three columns. Each function gives a list of groups."""

import numpy as np
from scipy.spatial import KDTree
from scipy.stats import special_ortho_group


def log_uniform(rng, low, high):
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def spaced(rng, radii, columns, gap):
    """Centres that are at least `gap` mean radii apart, and packed about as closely as that."""
    centers, side = np.zeros((1, columns)), gap * radii.mean() / np.sqrt(columns)
    while len(centers) < len(radii):
        trial = rng.uniform(-side, side, columns) / 2
        needed = gap * (radii[: len(centers)] + radii[len(centers)]) / 2
        if (np.linalg.norm(centers - trial, axis=1) >= needed).all():
            centers = np.vstack([centers, trial])
        side *= 1 + 0.02 / len(centers)
    return centers


def turned(rng, points):
    return points @ special_ortho_group.rvs(points.shape[1], random_state=rng)


def placed(rng, parts, radii, gap):
    centers = spaced(rng, radii, parts[0].shape[1], gap)
    return [part * radius + at for part, radius, at in zip(parts, radii, centers, strict=True)]


def uneven(rng, groups, usual, spread):
    return np.maximum(usual * rng.lognormal(0, spread, groups), 12).astype(int)


def many_blobs(rng):
    groups, stretch = int(log_uniform(rng, 12, 80)), rng.choice([0, 0.25])
    parts = [
        turned(rng, rng.normal(size=(rows, 2)) * rng.lognormal(0, stretch, 2))
        for rows in uneven(rng, groups, log_uniform(rng, 40, 5000 / groups), 0.1)
    ]
    return placed(rng, parts, np.ones(groups), rng.uniform(3.3, 5.5))


def touching_blobs(rng):
    groups, columns = rng.integers(2, 9), rng.choice([2, 2, 3])
    parts = [
        turned(rng, rng.standard_t(rng.choice([7, 99]), (rows, columns)) * shape)
        for rows in uneven(rng, groups, log_uniform(rng, 40, 600), 0.3)
        for shape in [rng.lognormal(0, 0.25, columns)]
    ]
    return placed(rng, parts, rng.lognormal(0, 0.2, groups), rng.uniform(3.5, 5.5))


def unequal_blobs(rng):
    groups = rng.integers(2, 9)
    sizes = uneven(rng, groups, log_uniform(rng, 25, 300), 0.9)
    parts = [rng.normal(size=(rows, 2)) for rows in sizes]
    return placed(rng, parts, rng.lognormal(0, 0.7, groups), rng.uniform(4.5, 8))


def needles(rng):
    """Long Gaussians, which may cross."""
    groups = rng.integers(2, 8)
    parts = [
        turned(rng, rng.normal(size=(rows, 2)) * [1, rng.uniform(0.05, 0.3)])
        for rows in uneven(rng, groups, log_uniform(rng, 80, 400), 0.2)
    ]
    return placed(rng, parts, np.ones(groups), rng.uniform(1.5, 3.5))


def slabs(rng):
    """Evenly filled rectangles in a row, with narrow gaps."""
    parts, left, density = [], 0.0, log_uniform(rng, 150, 900)
    for _ in range(rng.integers(2, 6)):
        size = np.array([rng.uniform(0.2, 1), rng.uniform(0.8, 2)])
        rows = int(size.prod() * density * rng.lognormal(0, 0.4))
        parts.append(rng.random((rows, 2)) * size + [left, rng.uniform(0, 0.5)])
        left += size[0] + rng.uniform(2, 5) / np.sqrt(density)
    return parts


def discs(rng):
    """Evenly filled discs that nearly touch."""
    radii, density = rng.lognormal(0, 0.35, rng.integers(2, 8)), log_uniform(rng, 50, 400)
    parts = [
        arc(rng.uniform(0, 2 * np.pi, rows), np.sqrt(rng.random(rows)))
        for rows in (density * radii**2).astype(int) + 15
    ]
    return placed(rng, parts, radii, rng.uniform(2.05, 2.4))


def arc(angle, radius):
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def along(rng, rows):
    """Places from 0 to 1 on a curve: at random, or evenly as in a drawing."""
    return rng.random(rows) if rng.random() < 0.7 else np.linspace(0, 1, rows)


def blurred(rng, parts, low, high):
    width = rng.uniform(low, high)
    return [part + rng.normal(0, width, part.shape) for part in parts]


def rings(rng):
    rows, first, growth = log_uniform(rng, 150, 600), rng.choice([0.1, 1]), rng.choice([0, 0.7])
    parts = [
        arc(2 * np.pi * along(rng, int(rows * (1 + growth * ring))), first + ring)
        for ring in range(rng.integers(2, 5))
    ]
    return blurred(rng, parts, 0.03, 0.14)


def spirals(rng):
    arms, rows, turns = rng.integers(2, 4), int(log_uniform(rng, 150, 800)), rng.uniform(0.8, 2)
    places = [np.sqrt(0.05 + along(rng, rows)) * turns for _ in range(arms)]
    parts = [arc(2 * np.pi * (at + arm / arms), arms * at) for arm, at in enumerate(places)]
    return blurred(rng, parts, 0.02, 0.11)


def moons(rng):
    sizes = uneven(rng, 2, log_uniform(rng, 100, 800), 0.4)
    upper, lower = (arc(np.pi * rng.beta(*[rng.uniform(1, 2)] * 2, rows), 1) for rows in sizes)
    return blurred(rng, [upper, [1, 0.45] - lower], 0.04, 0.14)


def waves(rng):
    bends, height = rng.uniform(0, 12), rng.uniform(0.2, 0.8)
    parts = [
        np.column_stack([5 * at, line + height * np.sin(bends * at)])
        for line, rows in enumerate(
            uneven(rng, rng.integers(2, 6), log_uniform(rng, 120, 700), 0.3)
        )
        for at in [along(rng, rows)]
    ]
    return blurred(rng, parts, 0.02, 0.1)


def enclosed(rng):
    """Blobs inside an open ring."""
    rows, groups = int(log_uniform(rng, 100, 700)), rng.integers(1, 4)
    ring = arc(rng.uniform(4, 6.3) * along(rng, rows), rng.normal(rng.uniform(6, 9), 0.3, rows))
    centers = arc(2 * np.pi * np.arange(groups) / groups, 2.7)
    return [ring, *(rng.normal(at, rng.uniform(0.5, 1), (rows, 2)) for at in centers)]


def few_rows(rng):
    groups = rng.integers(2, 7)
    parts = [
        turned(rng, rng.normal(size=(rows, 2)) * rng.lognormal(0, 0.3, 2))
        for rows in uneven(rng, groups, log_uniform(rng, 15, 60), 0.3)
    ]
    return placed(rng, parts, rng.lognormal(0, 0.3, groups), rng.uniform(4, 7))


def strokes(rng):
    """Thick, evenly filled curves and bars. They always get a background."""
    parts, density = [], log_uniform(rng, 100, 300)
    for _ in range(rng.integers(3, 9)):
        length, width, bend = rng.uniform(1.5, 5), rng.uniform(0.3, 0.8), log_uniform(rng, 1, 9)
        rows = int(length * width * density * rng.lognormal(0, 0.3))
        part = arc(rng.random(rows) * length / bend, bend + width * rng.random(rows))
        part, others = turned(rng, part - part.mean(axis=0)), KDTree(np.vstack(parts or [[99, 99]]))
        step = arc(rng.uniform(0, 2 * np.pi, 1), 0.1)
        while others.query(part)[0].min() < 4 / np.sqrt(density):
            part = part + step
        parts.append(part)
    return parts


SHAPES = [many_blobs, touching_blobs, unequal_blobs, needles, slabs, discs]
SHAPES += [rings, spirals, moons, waves, enclosed, few_rows, strokes]


def shape(rng, draw):
    table, truth = stacked(draw(rng))
    if rng.random() < 0.2 or draw is strokes:
        rows = int(rng.uniform(0.02, 0.15) * len(table))
        stray = rng.uniform(table.min(axis=0), table.max(axis=0), (rows, table.shape[1]))
        table, truth = np.vstack([table, stray]), np.append(truth, np.full(rows, -1))
    return table, truth


def stacked(parts):
    return np.vstack(parts), np.repeat(np.arange(len(parts)), [len(part) for part in parts])
