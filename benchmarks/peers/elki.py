"""ELKI's CLIQUE. `python -m peers.elki`, in benchmarks/, freezes its answers for the tests.

Debian's ELKI 0.7.1 needs Java 18 or later, which ignores its stale jar index: set JAVA_HOME.
"""

import json
import re
import subprocess
import tempfile
from pathlib import Path

import numpy as np

FROZEN = Path(__file__).parents[2] / "tests/cases/methods/clique.json"
_UNIT = re.compile(r"#    (d\d.*?) +\d+ objects")


def dense_units(table: np.ndarray, intervals: int, density: float) -> tuple[float, list]:
    """ELKI's own timing, without start-up or parsing, and each unit's columns and intervals.

    Its clusters are no oracle: it parts some units that share a face. It also widens the grid by
    1e-4, which moves no row of a table that is `off_the_grid_lines`.
    """
    with tempfile.TemporaryDirectory() as folder:
        np.savetxt(Path(folder, "x.txt"), table, "%d")
        options = f"-clique.xsi {intervals} -clique.tau {density} -evaluator NoAutomaticEvaluation"
        command = f"elki-cli -dbc.in x.txt -algorithm clustering.subspace.CLIQUE {options}"
        printed = subprocess.check_output([*command.split(), "-time", "-out", "out"], cwd=folder)
        files = Path(folder).glob("out/cluster*.txt")
        described = [sides for path in files for sides in _UNIT.findall(path.read_text())]
    step, units = np.ptp(table, axis=0) / intervals, []
    for sides in described:
        columns, starts = np.array(re.findall(r"d(\d+)-\[([\d.]+);", sides), float).T
        columns = columns.astype(int) - 1
        units.append([columns.tolist(), np.rint(starts / step[columns]).astype(int).tolist()])
    return int(re.search(rb"CLIQUE.runtime: (\d+) ms", printed)[1]) / 1000, sorted(units)


def off_the_grid_lines(table: np.ndarray, intervals: int, cell: int = 1000) -> np.ndarray:
    """Whole numbers from 0, on a grid of whole lines, with none on an inner line."""
    whole = np.rint((table - table.min(axis=0)) / np.ptp(table, axis=0) * intervals * cell)
    return (whole + ((whole % cell == 0) & (whole % (intervals * cell) > 0))).astype(int)


if __name__ == "__main__":
    rng, cases = np.random.default_rng(0), []
    for intervals, density in (4, 0.041), (7, 0.023):
        points = rng.uniform(0, 6, (4, 5))[rng.integers(0, 4, 200)] + rng.normal(size=(200, 5))
        table = off_the_grid_lines(points, intervals, cell=100)
        case = {"table": table.tolist(), "intervals": intervals, "density": density}
        cases.append(case | {"units": dense_units(table, intervals, density)[1]})
    FROZEN.write_text(json.dumps(cases, separators=(",", ":")) + "\n")
