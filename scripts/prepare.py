"""Choose and scale the columns."""

from pathlib import Path
from typing import Any

import numpy as np

from densweep.study.json_files import write_json
from densweep.study.points import save_points
from densweep.study.prepare import prepare
from densweep.tables.table import Table


def main(
    table: Path, options: dict[str, Any], points: Path, used: Path, truth: Path, record: Path
) -> None:
    prepared = prepare(Table.load(table), **options)
    save_points(prepared.coded, prepared.preparation.coding, points)
    np.save(used, prepared.is_used)
    np.save(truth, prepared.truth)
    write_json(prepared.record, record)
