"""A sum of Gaussian kernels over nearby cubes of rows. All lengths are in bandwidths.

Two shortcuts keep it local, whatever the width:
- The rows of a small cube act from their mean, which is called a *site*. Their kernels at distance
  r then sum too high by a factor of at most exp(1/72), or too low by at most exp(r^2/72).
- Sites beyond `REACH` are left out, which loses less than 4e-6 for each of their rows.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from densweep.engine.compiling import lanes
from densweep.engine.compiling.jit import Kernel, as_int, helper
from densweep.engine.compiling.lanes import WIDTH, Lanes
from densweep.engine.distances.formulas import Columns, across
from densweep.engine.metrics import euclidean
from densweep.engine.tree.kd_tree import Leaf, Tree, build_tree, new_stack, next_leaf
from densweep.engine.workers import Workers

CUBE_DIAGONAL = 1 / 3
REACH = 5.0
_VALUES_IN_A_TASK = 200_000_000  # if every site is within reach; it keeps Ctrl-C prompt


class Landscape(NamedTuple):
    sites: np.ndarray  # in the tree's order, so that sites with close numbers are close
    weights: np.ndarray  # the rows at each site
    tree: Tree
    workers: Workers

    def density(self, places: np.ndarray) -> np.ndarray:
        return self._sums(places, 1)[:, 0]

    def density_and_step(self, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The step leads to the kernel-weighted mean of the rows, and so never downhill."""
        sums = self._sums(places, 1 + places.shape[1])
        return sums[:, 0], sums[:, 1:] / sums[:, :1]

    def _sums(self, places: np.ndarray, count: int) -> np.ndarray:
        def add(tiles: np.ndarray, sums: np.ndarray, first: int) -> None:
            _add_kernels(self.tree, self.weights, tiles, sums, new_stack(self.tree))

        return self._by_tiles(add, places, count)

    def nearest_strangers(self, groups: np.ndarray) -> np.ndarray:
        """For each site, the nearest of another group whose kernel meets its own, or else -1."""
        groups = np.pad(groups.astype(np.float64), (0, WIDTH), "edge")

        def find(tiles: np.ndarray, found: np.ndarray, first: int) -> None:
            _find_strangers(self.tree, groups, first, tiles, found, new_stack(self.tree))

        return self._by_tiles(find, self.sites, 1)[:, 0].astype(np.intp)

    def _by_tiles(self, task: Callable[..., None], places: np.ndarray, count: int) -> np.ndarray:
        """`count` numbers for each place. Sixteen places in a row search as one tile."""
        size, width = places.shape
        filled = np.concatenate([places, places[-1:].repeat(-size % WIDTH, axis=0)])
        tiles = filled.reshape(-1, WIDTH, width).swapaxes(1, 2).reshape(-1, width * WIDTH)
        tiles, results = np.ascontiguousarray(tiles), np.zeros((len(tiles), count * WIDTH))
        most = min(_VALUES_IN_A_TASK // self.sites.size, self.workers.share(size) // 2)
        share = most // WIDTH + 1

        def run(at: int) -> None:
            task(tiles[at : at + share], results[at : at + share], at * WIDTH)

        if len(tiles) > share:
            self.workers.map("Summing kernels", run, range(0, len(tiles), share))
        else:
            run(0)
        return results.reshape(-1, count, WIDTH).swapaxes(1, 2).reshape(-1, count)[:size]


def landscape_of(places: np.ndarray, workers: Workers) -> tuple[Landscape, np.ndarray]:
    """The landscape of kernels at `places`, and the site of each."""
    first, cube = group_equal(cubes_of(places))
    weights = np.bincount(cube).astype(np.float64)
    # Offsets are summed, not coordinates, so that equal rows stay exactly where they are.
    offsets = [np.bincount(cube, column) for column in (places - places[first][cube]).T]
    sites = places[first] + np.column_stack(offsets) / weights[:, None]
    tree = build_tree(euclidean(sites), workers)
    landscape = Landscape(sites[tree.order], weights[tree.order], tree, workers)
    return landscape, np.argsort(tree.order)[cube]


def cubes_of(places: np.ndarray) -> np.ndarray:
    return np.floor(places * (places.shape[1] ** 0.5 / CUBE_DIAGONAL))


def group_equal(keys: np.ndarray, *ranks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The lowest-ranked member of each group of equal rows, and each row's group."""
    order = np.lexsort([*ranks, *keys.T])
    is_first = np.ones(len(keys), np.bool_)
    is_first[1:] = np.diff(keys[order], axis=0).any(axis=1)
    group = np.empty(len(keys), np.intp)
    group[order] = np.cumsum(is_first) - 1
    return order[is_first], group


@Kernel
def _add_kernels(
    tree: Tree, weights: np.ndarray, tiles: np.ndarray, sums: np.ndarray, stack: np.ndarray
) -> None:
    """Sum the kernels, and then as many columns of weighted offsets as `sums` has room for."""
    for tile in range(len(tiles)):
        places, out = _as_leaf(tree, tiles[tile]), sums[tile]
        density, waiting, stack[0] = lanes.full(0.0), as_int(1), 0
        while waiting:
            leaf, waiting = next_leaf(tree, places, lanes.full(REACH**2), stack, waiting)
            for site in range(leaf.size):
                pull = _gaussian(_squares(tree, places, leaf, site)) * weights[leaf.start + site]
                density = density + pull
                for column in range(len(out) // WIDTH - 1):
                    at, away = (1 + column) * WIDTH, _offset(places, leaf, site, column)
                    lanes.store(out, at, lanes.load(out, at) - pull * away)
        lanes.store(out, 0, density)


@Kernel
def _find_strangers(
    tree: Tree,
    groups: np.ndarray,
    first: int,
    tiles: np.ndarray,
    found: np.ndarray,
    stack: np.ndarray,
) -> None:
    for tile in range(len(tiles)):
        places, own = _as_leaf(tree, tiles[tile]), lanes.load(groups, first + tile * WIDTH)
        nearest, least = lanes.full(-1.0), lanes.full((2 * REACH) ** 2)
        waiting, stack[0] = as_int(1), 0
        while waiting:
            leaf, waiting = next_leaf(tree, places, least, stack, waiting)
            for site in range(leaf.size):
                is_stranger = places.occupied - (own == groups[leaf.start + site])
                if is_stranger:
                    squares = _squares(tree, places, leaf, site)
                    is_nearer = (squares < least) & is_stranger
                    nearest = lanes.where(is_nearer, leaf.start + site, nearest)
                    least = lanes.where(is_nearer, squares, least)
        lanes.store(found[tile], 0, nearest)


@helper
def _as_leaf(tree: Tree, tile: np.ndarray) -> Leaf:
    columns = Columns(tile, 0, WIDTH)
    return Leaf(0, WIDTH, (1 << WIDTH) - 1, columns, columns, Columns(tree.sketch, 0, 0))


@helper
def _offset(places: Leaf, leaf: Leaf, site: int, column: int) -> Lanes:
    at = np.uint64(leaf.values.first + column * leaf.size + site)
    return across(places.values, column) - leaf.values.array[at]


@helper
def _squares(tree: Tree, places: Leaf, leaf: Leaf, site: int) -> Lanes:
    total = lanes.full(0.0)
    for column in range(tree.measure.values):
        offset = _offset(places, leaf, site, column)
        total = total + offset * offset
    return total


@helper
def _gaussian(squares: Lanes) -> Lanes:
    """exp(-squares / 2) to within 1e-7, as the 32nd power of a short Taylor series."""
    x = squares * (-1 / 64)
    value = ((((x * (1 / 120) + 1 / 24) * x + 1 / 6) * x + 1 / 2) * x + 1.0) * x + 1.0
    for _ in range(5):
        value = value * value
    return lanes.where(squares < REACH**2, value, 0.0)
