"""Generated tables whose truth is known. Each maker takes a generator and a number of rows."""

import numpy as np
import pandas as pd


def gaussian(rng, rows, columns=4):
    """Correlations from two random factors, so that every repeat has its own."""
    shared = rng.standard_normal((rows, 2)) @ rng.standard_normal((2, columns))
    table = shared + rng.standard_normal((rows, columns))
    return table / table.std(axis=0)


def heavy_tails(rng, rows):
    return gaussian(rng, rows) / np.sqrt(rng.chisquare(3, (rows, 1)) / 3)


def rotated(rng, table):
    return table @ np.linalg.qr(rng.standard_normal((table.shape[1],) * 2))[0]


def banana(rng, rows):
    along, across = rng.standard_normal((2, rows))
    return np.column_stack([along, 0.5 * along**2 + 0.3 * across])


def ratio_column(rng, rows):
    usage, household = rng.lognormal(3, 0.4, rows), rng.lognormal(1, 0.4, rows)
    return np.column_stack([usage, household, usage / household])


def per_person(rng, rows):
    usage, household = rng.lognormal(3, 0.4, rows), rng.integers(1, 7, rows)
    return np.column_stack([usage, household, usage / household])


def with_copies(rng, rows):
    table = gaussian(rng, int(0.7 * rows))
    return np.vstack([table, rng.choice(table, rows - len(table))])


def few_levels(rng, rows):
    table = gaussian(rng, rows, 5)
    return np.column_stack(
        [table[:, :2], table[:, 2] > 0.5, np.digitize(table[:, 3:], [-0.8, 0.0, 0.3])]
    )


def even_sphere(rng, rows):
    height = 1 - (2 * np.arange(rows) + 1) / rows
    flat = circle(np.arange(rows) * np.pi * (3 - np.sqrt(5))) * np.sqrt(1 - height**2)[:, None]
    return rotated(rng, np.column_stack([flat, height]))


def lattice(rng, rows):
    return np.column_stack(np.divmod(np.arange(rows), int(np.sqrt(rows)))).astype(float)


def circle(angles):
    return np.column_stack([np.cos(angles), np.sin(angles)])


def ring(rng, rows, radius=1.0, width=0.05):
    return circle(rng.uniform(0, 2 * np.pi, rows)) * rng.normal(radius, width, (rows, 1))


def arc(rng, rows):
    along = rng.uniform(-1, 1, rows)
    return np.column_stack([along, rng.normal(along**2, 0.1)])


def two_rings(rng, rows):
    return np.vstack([ring(rng, rows // 3, 1.0, 0.15), ring(rng, rows - rows // 3, 3.2, 0.15)])


def blob_grid(rng, rows):
    return rng.normal(6.0 * rng.integers(0, 2, (rows, 2)))


def small_cluster(rng, rows, spread=0.3, away=6.0):
    table, few = rng.standard_normal((rows, 2)), round(0.03 * rows)
    table[:few] = spread * table[:few] + away * circle(rng.uniform(0, 2 * np.pi, 1))
    return table


def two_groups(rng, rows, irrelevant=8, apart=6.0):
    table = rng.standard_normal((rows, 2 + irrelevant))
    table[:, :2] += apart * rng.integers(0, 2, (rows, 1))
    return table


def touching(rng, rows):
    """Two to five groups in the plane, each 4 sd from the one before."""
    groups = rng.integers(2, 6)
    centres = 4 * circle(np.cumsum(rng.uniform(-1, 1, groups))).cumsum(axis=0)
    return rng.normal(rng.choice(centres, rows))


def disc_in_a_bowl(rng, rows):
    """An evenly filled disc, and half a ring around it beyond a narrow gap."""
    half = rows // 2
    disc = circle(rng.uniform(0, 2 * np.pi, half)) * np.sqrt(rng.random((half, 1)))
    radii = np.sqrt(rng.uniform(1.3**2, 1.9**2, (rows - half, 1)))
    return np.vstack([disc, circle(rng.uniform(0, np.pi, rows - half)) * radii])


def diffuse_minorities(rng, rows):
    """Amounts of a tight main class, and of two classes with twice its spread on either side."""
    side = rng.choice([0, -1, 1], (rows, 1), p=[0.7, 0.15, 0.15])
    shifts = side * rng.uniform(2, 5, 5) * rng.choice([-1, 1], 5)
    return np.exp(0.3 * (shifts + (1 + np.abs(side)) * gaussian(rng, rows, 5)))


def independent_categories(rng, rows):
    return np.column_stack([rng.choice(4, rows, p=rng.dirichlet([2] * 4)) for _ in range(8)])


def related_categories(rng, rows):
    """Each row picks the levels that its place in one Gaussian lump makes most appealing."""
    appeal = rng.standard_normal((rows, 2)) @ rng.standard_normal((2, 32))
    return (appeal + rng.gumbel(size=appeal.shape)).reshape(rows, 8, 4).argmax(axis=2)


def category_classes(rng, rows):
    typical = rng.integers(0, 4, (3, 10))[rng.integers(0, 3, rows)]
    return np.where(rng.random(typical.shape) < 0.25, rng.integers(0, 4, typical.shape), typical)


def baskets(rng, rows):
    appetite = rng.lognormal(0, 0.5, (rows, 1))
    return rng.random((rows, 40)) < appetite * 0.6 / np.arange(1, 41) ** 0.7


def basket_themes(rng, rows):
    is_on_theme = rng.integers(0, 3, (rows, 1)) == np.arange(39) % 3
    return rng.random((rows, 39)) < np.where(is_on_theme, 0.45, 0.03)


def mixed(rng, table):
    """The last three columns become categories, and one value in twenty goes missing."""
    frame = pd.DataFrame(table)
    for at in frame.columns[-3:]:
        frame[at] = pd.qcut(frame[at], [0, 0.3, 0.8, 1], labels=list("abc"))
    return frame.mask(rng.random(frame.shape) < 0.05)


def on_date_line(table):
    return np.column_stack([table[:, 0] - 17, table[:, 1] % 360 - 180]).round(1)


def whole_globe(rng, rows):
    latitude = np.degrees(np.arcsin(rng.uniform(-1, 1, rows)))
    return np.column_stack([latitude, rng.uniform(-180, 180, rows)])


def directions(rng, rows, groups):
    centres = 5 * np.eye(6)[rng.integers(0, groups, rows)]
    return rng.normal(centres, 0.8) * rng.lognormal(0, 1, (rows, 1))


def standard(table):
    return (table - table.mean(axis=0)) / table.std(axis=0)


def numeric(makers):
    """Standardised, as the workflow would."""
    return {
        name: ("euclidean", lambda rng, rows, make=make: standard(make(rng, rows)))
        for name, make in makers.items()
    }


NO_CLUSTERS = numeric(
    {
        "Gaussian, 2 columns": lambda rng, rows: gaussian(rng, rows, 2),
        "Gaussian, 6 columns": lambda rng, rows: gaussian(rng, rows, 6),
        "Gaussian, 20 columns": lambda rng, rows: gaussian(rng, rows, 20),
        "Lognormal": lambda rng, rows: np.exp(gaussian(rng, rows)),
        "Heavy tails": heavy_tails,
        "Uniform square": lambda rng, rows: rng.random((rows, 2)),
        "Uniform cube": lambda rng, rows: rng.random((rows, 3)),
        "Rotated box": lambda rng, rows: rotated(rng, rng.random((rows, 3)) * [4, 2, 1]),
        "Banana": banana,
        "Integer-valued": lambda rng, rows: rng.poisson(np.exp(1 + gaussian(rng, rows, 3) / 2)),
        "Zero-inflated": lambda rng, rows: (
            np.exp(gaussian(rng, rows, 3) / 2) * (rng.random((rows, 3)) > 0.4)
        ),
        "A ratio column": ratio_column,
        "A ratio to a count": per_person,
        "30% duplicate rows": with_copies,
        "Few-level columns": few_levels,
    }
)
EVEN_SHAPES = numeric(
    {
        "Even points on a sphere": even_sphere,
        "Lattice": lattice,
        "Rotated lattice": lambda rng, rows: rotated(rng, lattice(rng, rows)),
        "Single ring": ring,
        "Single ring of no width": lambda rng, rows: ring(rng, rows, width=0.0),
        "Thick ring": lambda rng, rows: ring(rng, rows, width=0.2),
        "Evenly filled arc": arc,
    }
)
CLUSTERS = numeric(
    {
        "2 x 2 grid of blobs": blob_grid,
        "Two rings": two_rings,
        "A cluster of 3% of the rows": small_cluster,
        "Two groups beside 8 irrelevant columns": two_groups,
    }
)
FAINT_CLUSTERS = numeric(
    {
        "3% of the rows, spread like the rest, 10 sd away": lambda rng, rows: small_cluster(
            rng, rows, 1, 10
        ),
        "The same, 8 sd away": lambda rng, rows: small_cluster(rng, rows, 1, 8),
        "Two groups 4 sd apart in all": lambda rng, rows: two_groups(rng, rows, 0, 4 / 2**0.5),
        "The same beside 8 irrelevant columns": lambda rng, rows: two_groups(
            rng, rows, 8, 4 / 2**0.5
        ),
        "Two to five groups, 4 sd apart": touching,
        "A disc in a bowl": disc_in_a_bowl,
        "Two diffuse, skewed minorities": diffuse_minorities,
    }
)
OTHER_NO_CLUSTERS = {
    "Independent categories": ("matching", independent_categories),
    "Related categories": ("matching", related_categories),
    "Baskets of varied size": ("jaccard", baskets),
    "Mixed columns, one lump": ("gower", lambda rng, rows: mixed(rng, gaussian(rng, rows, 6))),
    "One lump and an unrelated category": (
        "gower",
        lambda rng, rows: pd.DataFrame(gaussian(rng, rows)).assign(kind=rng.choice([*"abc"], rows)),
    ),
    "One direction": ("cosine", lambda rng, rows: directions(rng, rows, 1)),
    "One place on the date line": (
        "geographic",
        lambda rng, rows: on_date_line(gaussian(rng, rows, 2)),
    ),
    "The whole globe": ("geographic", whole_globe),
}
OTHER_CLUSTERS = {
    "Three classes of categories": ("matching", category_classes),
    "Three themes of baskets": ("jaccard", basket_themes),
    "Mixed columns, two groups": ("gower", lambda rng, rows: mixed(rng, two_groups(rng, rows, 4))),
    "Three directions": ("cosine", lambda rng, rows: directions(rng, rows, 3)),
    "Two places by the date line": (
        "geographic",
        lambda rng, rows: on_date_line(two_groups(rng, rows, 0)),
    ),
}
UNRELATED = {
    "Independent skewed columns": ("euclidean", lambda rng, rows: rng.lognormal(size=(rows, 3))),
    "2 x 2 grid of blobs": ("euclidean", blob_grid),
}
KNOWN_FAILURES = numeric(
    {
        "A ratio to a count that is left out": lambda rng, rows: per_person(rng, rows)[:, ::2],
        "Amounts that are zero together, beside another column": lambda rng, rows: np.column_stack(
            [rng.lognormal(size=(rows, 3)) * (rng.random((rows, 1)) > 0.3), rng.random(rows)]
        ),
    }
)
