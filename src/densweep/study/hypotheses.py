"""The two Monte Carlo tests, as the workflow's jobs build and store them."""

from pathlib import Path
from typing import Any

import numpy as np

from densweep.stats.significance.dependence import Dependence, DependenceTest
from densweep.stats.significance.separation import Separation, SeparationTest
from densweep.study.points import load_points


def build_test(name: str, points: Path, seed: int, grid: dict[str, Any]) -> Any:
    test = {"separation": SeparationTest, "dependence": DependenceTest}[name]
    return test(*load_points(points), seed, **grid)


def as_json(result: Separation | Dependence) -> dict[str, Any]:
    content = vars(result) | {"null": np.asarray(result.null).tolist()}
    if isinstance(result, Dependence):
        content["cells"] = [
            {"eps": cell.eps, "min_pts": cell.min_pts, "rows": result.rows_tested}
            | {
                f"{count}_{key}": value
                for count in ("noise", "clusters")
                for key, value in getattr(cell, count)._asdict().items()
            }
            for cell in result.cells
        ]
    return content
