"""Rule out rows of a leaf by their sketch, before any exact distance is computed."""

from densweep.engine.compiling import lanes
from densweep.engine.compiling.jit import helper
from densweep.engine.compiling.lanes import Lanes, add_squared_difference, widen
from densweep.engine.distances.formulas import MINKOWSKI, Columns
from densweep.engine.tree.kd_tree import Leaf, Tree

_ROWS_AT_ONCE = 8  # enough independent sums to keep the processor's multipliers busy
_COLUMNS_BETWEEN_CHECKS = 32


@helper
def screen(tree: Tree, queries: Leaf, leaf: Leaf, radius: Lanes) -> int:
    """The mask of the leaf's rows that may be nearer to some query than its `radius`."""
    measure = tree.measure
    if not measure.sketched:
        return leaf.occupied
    limit = (radius + measure.slack) / measure.factor
    if measure.formula == MINKOWSKI:
        limit = limit * limit
    limit = lanes.where(lanes.full(0.0) < radius, limit, 0.0)
    passed = 0
    for lane in range(0, leaf.size, _ROWS_AT_ONCE):
        eight = Columns(leaf.sketch.array, leaf.sketch.first + lane, leaf.size)
        passed |= _screen_eight(measure.sketched, queries.sketch, eight, limit) << lane
    return passed & leaf.occupied


@helper
def _screen_eight(width: int, queries: Columns, others: Columns, limit: Lanes) -> int:
    ours, theirs, sketch = queries.first, others.first, others.array
    a = b = c = d = e = f = g = h = lanes.narrow_zeros()
    passed = 0
    for first in range(0, width, _COLUMNS_BETWEEN_CHECKS):
        for _ in range(min(_COLUMNS_BETWEEN_CHECKS, width - first)):
            column = lanes.load_narrow(queries.array, ours)
            a = add_squared_difference(a, column, sketch, theirs)
            b = add_squared_difference(b, column, sketch, theirs + 1)
            c = add_squared_difference(c, column, sketch, theirs + 2)
            d = add_squared_difference(d, column, sketch, theirs + 3)
            e = add_squared_difference(e, column, sketch, theirs + 4)
            f = add_squared_difference(f, column, sketch, theirs + 5)
            g = add_squared_difference(g, column, sketch, theirs + 6)
            h = add_squared_difference(h, column, sketch, theirs + 7)
            ours, theirs = ours + queries.step, theirs + others.step
        passed = 0
        for lane, total in enumerate((a, b, c, d, e, f, g, h)):
            passed |= ((widen(total) < limit) != 0) << lane
        if not passed:
            break
    return passed
