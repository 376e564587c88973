"""Draw one figure of the compared methods."""

from pathlib import Path

from densweep.report.partitions_figure import partitions_figure
from densweep.report.style import save
from densweep.report.view import view_of
from densweep.study.job import read_json, run
from densweep.study.method_results import Result
from densweep.study.points import load_points

AS_GIVEN = {"columns": ["x", "y"], "kinds": ["number"], "transform": "none", "center": []}


def main(results: list[Path], points: Path, record: list[Path], figure: list[Path]) -> None:
    everyone = sorted(map(Result.load, results), key=lambda each: each.method != "dbscan")
    ran = [result for result in everyone if not result.skipped]
    table, coding = load_points(points)
    preparation = read_json(record[0])["preparation"] if record else AS_GIVEN
    shared = min((result.rows for result in ran), key=len)
    save(partitions_figure(view_of([table], coding, preparation, shared), ran), figure)


if __name__ == "__main__":
    run(main)
