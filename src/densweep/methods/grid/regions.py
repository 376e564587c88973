"""Connected sets of grid units, and their description by few boxes.

A unit is coded as one whole number with a digit for each column, so a step in a column is a sum.
One digit is never used, so that no step off the grid's edge lands on a unit.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import chain
from operator import mul
from typing import NamedTuple

import numpy as np

from densweep.errors import InputError

_MOST_COVERED = 10_000_000  # units, counted once for each box


class Region(NamedTuple):
    members: list[int]  # positions among the given units, ascending
    corners: list[tuple[int, int]]  # for each box, the positions of its lowest and highest unit


def connected_regions(units: np.ndarray, intervals: int) -> Iterator[Region]:
    """Units are connected if they share a face."""
    strides = [(intervals + 1) ** power for power in reversed(range(units.shape[1]))]
    position = {sum(map(mul, unit, strides)): at for at, unit in enumerate(units.tolist())}
    steps, unseen = [*strides, *(-stride for stride in strides)], set(position)
    for start in position:
        if start in unseen:
            unseen.remove(start)
            region = [start]
            for unit in region:
                beside = unseen.intersection([unit + step for step in steps])
                unseen -= beside
                region += beside
            boxes = _without_redundant(_maximal_boxes(set(region), strides))
            yield Region(
                sorted(position[unit] for unit in region),
                [(position[min(box)], position[max(box)]) for box in boxes],
            )


def _maximal_boxes(region: set[int], strides: list[int]) -> list[list[int]]:
    """Greedy growth: from each unit not yet covered, as far as possible in column after column."""
    boxes, covered, volume = [], set[int](), 0
    for start in sorted(region):
        if start not in covered:
            box = [start]
            for stride in strides:
                box = [*_layers(box, -stride, region), *box, *_layers(box, stride, region)]
            boxes.append(box)
            covered.update(box)
            volume += len(box)
            if volume > _MOST_COVERED:
                raise InputError(
                    f"a cluster of {len(region):,} units takes too many boxes to describe; "
                    "use fewer intervals"
                )
    return boxes


def _layers(face: list[int], step: int, region: set[int]) -> Iterator[int]:
    while region.issuperset(face := [unit + step for unit in face]):
        yield from face


def _without_redundant(boxes: list[list[int]]) -> list[list[int]]:
    """Drop, smallest first, each box that the others cover. The rest come largest first."""
    covers, needed = Counter(chain.from_iterable(boxes)), []
    for box in sorted(boxes, key=len):
        if all(covers[unit] > 1 for unit in box):
            covers.subtract(box)
        else:
            needed.append(box)
    return needed[::-1]
