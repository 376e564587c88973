"""Say what each cluster and each segment is."""

from pathlib import Path

from densweep.pipeline.store import load, save
from densweep.study.explanation import explain
from densweep.study.grouping import Grouping
from densweep.study.prepare import Prepared
from densweep.tables.table import Table
from densweep.tables.write import write_csv


def main(
    table: Path,
    prepared: Path,
    grouping: Path,
    show: list[str],
    clusters: Path,
    segments: Path,
    explanation: Path,
) -> None:
    described = explain(Table.load(table), load(Prepared, prepared), load(Grouping, grouping), show)
    write_csv(described.clusters, clusters)
    write_csv(described.segments, segments)
    save(described.explanation, explanation)
