"""Complete a forest: link every pair of rows that it connects later than DBSCAN would.

Two rows connect at eps = max(their core distances, their distance). The neighbour lists supply
nearly all such links. What is missing is found by walking the tree from each leaf, and skipping
every node that the forest already connects to the leaf as early as any of its rows could.
"""

from typing import NamedTuple

import numpy as np

from densweep.engine.compiling import lanes
from densweep.engine.compiling.jit import Kernel, as_position, helper
from densweep.engine.compiling.lanes import Lanes
from densweep.engine.distances.screen import screen
from densweep.engine.linking.forest import Forest, as_lists, copy_of, link, link_lists, merge_height
from densweep.engine.tree.kd_tree import (
    Leaf,
    Tree,
    children,
    distances_to,
    gaps_to,
    is_leaf,
    leaf_at,
    new_stack,
    push_children,
    push_surroundings,
    span,
    subtrees,
)
from densweep.engine.tree.neighbors import Lists
from densweep.engine.tree.resolution import Resolution, round_down
from densweep.engine.workers import Workers

_WIDE, _MOST_COPIES, _NODES_IN_A_TURN = 8, 8, 64
_LANE_NUMBERS = np.arange(float(lanes.WIDTH))


class _Summary(NamedTuple):
    """From eps = `settled[node]` up, each core row of a node is connected to `eldest[node]`."""

    eldest: np.ndarray
    settled: np.ndarray


def complete_forest(
    tree: Tree, forest: Forest, lists: Lists, resolution: Resolution, workers: Workers
) -> None:
    """Link a forest that has no links yet. Lists of any depth will do; they only save time."""
    rows, nodes = len(tree.order), len(tree.nodes)
    tops = subtrees(tree, workers.share(rows))
    subtree_end = np.zeros(nodes, np.uint32)

    def bridge(top: int, searched_end: np.ndarray, forest: Forest) -> None:
        summary = _Summary(np.empty(nodes, np.uint32), np.empty(nodes))
        stack = new_stack(tree)
        _bridge(tree, top, searched_end, forest, summary, resolution, stack, workers.cancelled)

    def within(top: int) -> None:
        link_lists(forest, lists, *span(tree, top), True)
        bridge(top, subtree_end, forest)
        subtree_end[top : tree.after[top]] = tree.after[top]

    workers.map("Linking rows", within, tops)
    if len(tops) == 1:
        return
    for top in tops:
        link_lists(forest, lists, *span(tree, top), False)

    # In many columns the subtrees touch everywhere. Each thread then links some leaves in a copy.
    shares = min(workers.threads, _MOST_COPIES) if tree.measure.coordinates >= _WIDE else 1
    forests = [forest, *(copy_of(forest) for _ in range(shares - 1))]
    owner = (np.arange(nodes) // _NODES_IN_A_TURN) % shares
    workers.map(
        "Linking subtrees",
        lambda share: bridge(0, np.where(owner == share, subtree_end, nodes), forests[share]),
        range(shares),
    )
    for copy in forests[1:]:
        link_lists(forest, as_lists(copy), 0, rows, True)


@Kernel
def _bridge(
    tree: Tree,
    top: int,
    searched_end: np.ndarray,
    forest: Forest,
    summary: _Summary,
    resolution: Resolution,
    stack: np.ndarray,
    cancelled: np.ndarray,
) -> None:
    """Going backwards, link each leaf under `top` to itself and to the nodes after it.

    Nodes before `searched_end[leaf]` are linked to the leaf by another call.
    """
    end = tree.after[top]
    for home in range(end - 1, top - 1, -1):
        _summarise(tree, home, forest, summary)
        if cancelled[0] or not is_leaf(tree, home):
            continue
        queries = leaf_at(tree, home)
        core = lanes.where(queries.occupied, lanes.load(forest.core, queries.start), np.inf)
        active = core < forest.beyond
        first = max(home, searched_end[home])
        waiting = push_surroundings(tree, top, home, stack) if active and first < end else 0
        while waiting:
            waiting -= 1
            node = stack[waiting]
            if node < first:
                continue
            elder, settled = summary.eldest[node], summary.settled[node]
            earliest = lanes.larger(gaps_to(tree, queries, node), core)
            earliest = lanes.larger(earliest, forest.core[elder])
            if not earliest < forest.beyond:
                continue
            # At `enough`, a query is connected to every core row of the node.
            enough = lanes.larger(_merge_heights(forest, queries, elder, earliest), settled)
            if not earliest < enough:
                continue
            if not is_leaf(tree, node):
                waiting = push_children(tree, queries, node, stack, waiting)
                continue
            enough = lanes.where(earliest < enough, enough, 0.0)
            _link_leaves(tree, queries, leaf_at(tree, node), core, enough, forest, resolution)
            if node == home:
                _summarise(tree, home, forest, summary)


@helper
def _link_leaves(
    tree: Tree,
    queries: Leaf,
    leaf: Leaf,
    core: Lanes,
    enough: Lanes,
    forest: Forest,
    resolution: Resolution,
) -> None:
    unseen = screen(tree, queries, leaf, enough)
    unseen &= lanes.load(forest.core, leaf.start) < forest.beyond
    while unseen:
        lane, unseen = lanes.first_lane(unseen), unseen & unseen - 1
        other = as_position(leaf.start + lane)
        heights = lanes.larger(distances_to(tree, queries, leaf, lane), core)
        heights = lanes.larger(heights, forest.core[other])
        if not heights < enough:
            continue
        heights = lanes.where(heights < enough, heights, np.inf)
        late = heights < _merge_heights(forest, queries, other, heights)
        while late:
            query, late = lanes.first_lane(late), late & late - 1
            height = lanes.lane(round_down(resolution, heights), query)
            link(forest, as_position(queries.start + query), other, height)


@helper
def _merge_heights(forest: Forest, queries: Leaf, other: int, floor: Lanes) -> Lanes:
    """The eps at which each query meets `other`. A result up to `floor` only says "by then"."""
    # Queries that have joined the same parent by then share one walk up the forest.
    joined = lanes.load(forest.height, queries.start) <= floor
    own = lanes.load(_LANE_NUMBERS, 0) + queries.start
    stand_ins = lanes.where(joined, lanes.load(forest.parent, queries.start), own)
    heights, unknown = lanes.full(0.0), floor < forest.beyond
    while unknown:
        stand_in = lanes.lane(stand_ins, lanes.first_lane(unknown))
        alike = stand_ins == stand_in
        heights = lanes.where(alike, merge_height(forest, as_position(stand_in), other), heights)
        unknown &= ~alike
    return heights


@helper
def _summarise(tree: Tree, node: int, forest: Forest, summary: _Summary) -> None:
    if is_leaf(tree, node):
        start, stop = span(tree, node)
        elder, settled = as_position(start), 0.0
        for position in range(start + 1, stop):
            if forest.core[position] < forest.core[elder]:
                elder = as_position(position)
        for position in range(start, stop):
            settled = max(settled, _delay(forest, as_position(position), elder))
    else:
        left, right = children(tree, node)
        elder, younger = summary.eldest[left], summary.eldest[right]
        if forest.core[younger] < forest.core[elder]:
            elder, younger = younger, elder
        settled = max(summary.settled[left], summary.settled[right], _delay(forest, younger, elder))
    summary.eldest[node], summary.settled[node] = elder, settled


@helper
def _delay(forest: Forest, position: int, elder: int) -> float:
    """The eps at which a row joins `elder`, or 0 if it does so as soon as it is core."""
    height = merge_height(forest, position, elder)
    return height if height > forest.core[position] else 0.0
