"""The clustering methods against their peers, and against published values.

Both sections need the labelled and reference tables: see docs/performance.md.
"""

import sys
from importlib import import_module

from timing import duration, judged, table

GROUPS = ("partitioning", "hierarchical", "graphs", "ordering", "grids")


def _each(function, data):
    for group in GROUPS:
        for row in getattr(import_module(f"peers.{group}"), function, lambda data: ())(data):
            print(*row, file=sys.stderr, flush=True)
            yield row


def _ratio(value):
    return f"{value:.3g}x" if value < 100 else f"{value:,.0f}x"


def methods(data):
    rows = [
        [
            *(race.case, race.peer, duration(race.ours), duration(race.theirs)),
            judged(_ratio(race.theirs / race.ours), race.theirs / race.ours >= race.target),
            _ratio(race.target),
            judged(race.quality, race.is_as_good),
        ]
        for race in _each("races", data)
    ]
    return table(["Case", "Peer", "Ours", "Theirs", "Speed-up", "Target", "Quality"], rows)


def references(data):
    rows = [[case, judged(found, matches)] for case, found, matches in _each("references", data)]
    return table(["Case", "densweep gives"], rows)


SECTIONS = {"methods": methods, "references": references}
