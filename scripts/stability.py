"""See how the clusters hold on fewer rows, and on new ones."""

from pathlib import Path

from densweep.pipeline.store import load, save
from densweep.study.checks import check_stability
from densweep.study.grouping import Grouping
from densweep.study.prepare import Prepared
from densweep.tables.table import Table


def main(
    prepared: Path, grouping: Path, validation: Path | None, seed: int, stability: Path
) -> None:
    new_rows = Table.load(validation) if validation else None
    save(
        check_stability(load(Prepared, prepared), load(Grouping, grouping), seed, new_rows),
        stability,
    )
