"""Reorder each column on its own."""

from pathlib import Path

import numpy as np

from densweep.engine.sampling import generator, shuffle_columns
from densweep.lesson.stream import column_orders
from densweep.study.points import load_points, save_points


def main(real: Path, seed: int, is_lesson: bool, shuffled: Path) -> None:
    table, coding = load_points(real)
    if is_lesson:
        orders = column_orders(len(table), table.shape[1], seed)
        table = np.take_along_axis(table, np.array(orders).T, axis=0)
    else:
        table = shuffle_columns(table, generator(seed, "shuffle"))
    save_points(table, coding, shuffled)
