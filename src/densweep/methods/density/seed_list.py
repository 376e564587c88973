"""OPTICS's seed list on the k-d tree, with each update put off until it could matter.

In the paper, a visited row at once updates the reachability of the rows around it. Here distances
are divided into *bands*. A visited row stays in the queue, and makes its updates of one band when
no unvisited row can be reached in a lower one. By then most rows around it are visited, and the
tree skips them. Within a band, rows update in the order of their visits, so the result is the
paper's, ties included.
"""

import math
from typing import NamedTuple

import numpy as np

from densweep.engine.compiling import lanes
from densweep.engine.compiling.jit import Kernel, as_int, helper
from densweep.engine.compiling.lanes import WIDTH, Lanes
from densweep.engine.distances.formulas import CAPPED
from densweep.engine.pairs import true_distance
from densweep.engine.tree.kd_tree import (
    Leaf,
    Tree,
    children,
    distances_to,
    gaps_to,
    is_leaf,
    leaf_at,
)
from densweep.engine.tree.resolution import Resolution
from densweep.engine.tree.splitting import START, STOP
from densweep.engine.workers import Workers
from densweep.methods.density.tournament import Tournament, advance, first, new_tournament, put_back
from densweep.methods.shared.engine_calls import run_cancellable

NOBODY = -1
_BAND_RATIO, _MOST_BANDS = 2.0, 64


class Visits(NamedTuple):
    ordering: np.ndarray  # of rows
    reach: np.ndarray  # by position, reduced
    predecessor: np.ndarray  # by position: a row


class _Bands(NamedTuple):
    floor: np.ndarray  # a band holds the true distances above its floor
    limit: np.ndarray  # whose reduced ones are below its limit; the last is beyond max_eps


class _State(NamedTuple):
    """Distances are reduced, except in the queue."""

    core: np.ndarray  # by position
    home: np.ndarray  # by position: its leaf
    band: np.ndarray  # by position: the band of its next updates, or -1 until it is visited
    to_beat: np.ndarray  # by position: its reachability so far, or 0 once it is visited
    most_to_beat: np.ndarray  # by node: no less than its rows' largest `to_beat`
    queue: Tournament  # unvisited rows by reachability and row; visited ones by band and turn


def visit_rows(tree: Tree, core: np.ndarray, max_eps: float, workers: Workers) -> Visits:
    """`core` holds the reduced core distances by position."""
    rows, bands = len(core), _bands(tree, core, max_eps)
    sizes = tree.nodes[:, STOP] - tree.nodes[:, START]
    leaves = np.flatnonzero(sizes <= WIDTH)
    state = _State(
        core,
        home=np.repeat(leaves, sizes[leaves]),
        band=np.full(rows, -1, np.int8),
        to_beat=lanes.padded(rows),
        most_to_beat=np.full(len(sizes), bands.limit[-1]),
        queue=new_tournament(np.full(rows, np.inf), tree.order),
    )
    state.to_beat[:] = bands.limit[-1]
    visits = Visits(np.empty(rows, np.intp), np.empty(rows), np.full(rows, NOBODY))
    run_cancellable(workers, "Ordering rows", _visit, tree, bands, state, visits)
    return visits


def _bands(tree: Tree, core: np.ndarray, max_eps: float) -> _Bands:
    """A geometric ladder that starts near the small core distances. It changes only the speed."""
    spacing = np.nan_to_num(tree.high[0] / 2 - tree.low[0] / 2).max() / len(core)
    positive = tree.units.true_distance(core[(core > 0) & (core < np.inf)])
    low = np.quantile(positive, 0.05, method="lower") if len(positive) else spacing
    with np.errstate(over="ignore"):
        ladder = np.unique(low * _BAND_RATIO ** np.arange(float(_MOST_BANDS)))
    ceilings = [step for step in ladder.tolist() if step < max_eps]
    is_bounded = math.isfinite(max_eps)
    limit = Resolution.for_eps([*ceilings, max_eps] if is_bounded else ceilings, tree.units).steps
    return _Bands(np.array([-1.0, *ceilings]), limit if is_bounded else np.append(limit, np.inf))


@Kernel
def _visit(tree: Tree, bands: _Bands, state: _State, visits: Visits, cancelled: np.ndarray) -> None:
    rows, queue, turn = len(tree.order), state.queue, 0
    while turn < rows and not cancelled[0]:
        position = first(queue)
        if state.band[position] < 0:
            visits.ordering[turn] = tree.order[position]
            visits.reach[position], state.to_beat[position] = state.to_beat[position], 0.0
            _refresh(tree, state, state.home[position])
            queue.rank[position], turn = rows + turn, turn + 1
            band, least_left = 0, state.core[position]
        else:
            band = as_int(state.band[position])
            least_left = _update(tree, state, visits, position, bands.limit[band])
        while band < len(bands.limit) and least_left >= bands.limit[band]:
            band += 1
        state.band[position] = band
        put_back(queue, position, bands.floor[band] if band < len(bands.limit) else np.inf)


@helper
def _update(tree: Tree, state: _State, visits: Visits, position: int, limit: float) -> float:
    """Make a row's updates below `limit`. Return a bound below those that are left to make."""
    home, core = leaf_at(tree, state.home[position]), state.core[position]
    lane, node, left = position - home.start, as_int(0), lanes.full(np.inf)
    # Under a plain norm, measuring a few leaves is quicker than testing their boxes.
    unboxed = 4 * WIDTH if tree.measure.formula <= CAPPED and not tree.measure.sketched else 0
    while node < len(tree.nodes):
        least = core
        if least < state.most_to_beat[node] and leaf_at(tree, node).size > unboxed:
            least = max(core, lanes.lane(gaps_to(tree, home, node), lane))
        if least >= state.most_to_beat[node]:
            node = as_int(tree.after[node])
        elif least >= limit:
            node, left = as_int(tree.after[node]), lanes.smaller(left, least)
        elif is_leaf(tree, node):
            leaf = leaf_at(tree, node)
            reach = lanes.larger(distances_to(tree, leaf, home, lane), core)
            better = (reach < lanes.load(state.to_beat, leaf.start)) & leaf.occupied
            due = better & (reach < limit)
            left = lanes.where(better & ~due, lanes.smaller(left, reach), left)
            if due:
                _accept(tree, state, visits, leaf, reach, due, position)
                _refresh(tree, state, node)
            node += 1
        else:
            one, other = children(tree, node)
            state.most_to_beat[node] = max(state.most_to_beat[one], state.most_to_beat[other])
            node += 1
    least = np.inf
    for lane in range(WIDTH):
        least = min(least, lanes.lane(left, lane))
    return least


@helper
def _accept(
    tree: Tree, state: _State, visits: Visits, leaf: Leaf, reach: Lanes, due: int, source: int
) -> None:
    distances = true_distance(tree.units, reach)
    while due:
        lane, due = lanes.first_lane(due), due & due - 1
        position, distance = leaf.start + lane, lanes.lane(distances, lane)
        state.to_beat[position] = lanes.lane(reach, lane)
        if distance < state.queue.key[position]:  # the root can make unequal distances equal
            visits.predecessor[position] = tree.order[source]
            advance(state.queue, position, distance)


@helper
def _refresh(tree: Tree, state: _State, node: int) -> None:
    """For a leaf. Its ancestors catch up as walks pass through them."""
    leaf, most_to_beat = leaf_at(tree, node), 0.0
    for to_beat in state.to_beat[leaf.start : leaf.start + leaf.size]:
        most_to_beat = max(most_to_beat, to_beat)
    state.most_to_beat[node] = most_to_beat
