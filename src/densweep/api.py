"""`densweep.analyze` and `densweep.load`."""

import inspect
import textwrap
from os import PathLike
from pathlib import Path
from typing import Any

from densweep.notebook.in_memory import StudyInMemory
from densweep.notebook.saved import SavedStudy
from densweep.notebook.study import Study
from densweep.study.options.parsing import checked
from densweep.study.options.table import TableOptions


def analyze(table: Any, **options: Any) -> Study:
    """Find a table's groups, test whether they are real, and compare other methods.

    This is `densweep run` in the caller's process, with the same results. It chooses and scales
    the columns, and writes no file until you call `save` or `report`.

    Args:
        table: A pandas or Polars frame, an Arrow table, an array, or the path of a file.
    {options}

    Returns:
        A `Study`, with `labels`, `summary`, `clusters`, `sweep`, `methods` and `predict`.

    Raises:
        InputError: A `ValueError` that names the option, or the row and column, at fault.

    Example:
        >>> import numpy as np, pandas as pd, densweep
        >>> spend = np.random.default_rng(0).normal([20] * 50 + [90] * 50, 3)
        >>> shops = pd.DataFrame({"spend": spend, "name": [f"shop {n}" for n in range(100)]})
        >>> study = densweep.analyze(shops, methods="none")
        >>> study.summary["verdict"], study.clusters["size"].tolist()
        ('clusters', [50, 50])
        >>> shops.join(study.labels)["cluster"].iloc[[0, 99]].tolist()
        [0, 1]
    """
    return StudyInMemory(table, checked(TableOptions, options))


def load(folder: str | PathLike[str]) -> Study:
    """Open the results of `densweep run`, of the workflow or of `Study.save`, from any release.

    Args:
        folder: The study's folder, which holds summary.json.

    Raises:
        InputError: If the folder holds no finished study.

    Example:
        >>> study = densweep.load("out")  # doctest: +SKIP
        >>> study.predict("new_customers.csv")  # doctest: +SKIP
    """
    return SavedStudy(Path(folder).expanduser())


# The options are described once, in the model that the command's help reads too.
analyze.__doc__ = inspect.cleandoc(analyze.__doc__ or "").replace(
    "{options}",
    "\n".join(
        textwrap.fill(f"    {name}: {field.description}", 96, subsequent_indent=" " * 8)
        for name, field in TableOptions.model_fields.items()
    ),
)
