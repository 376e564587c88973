"""From a study's results to the data of the page's explorer."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from densweep.errors import InputError
from densweep.report.page.explorer import Explorer
from densweep.study.prepare import Prepared
from densweep.study.results import GridValues, Seeding
from densweep.study.search import Cut, variant_of
from densweep.study.sweep import CellReader
from densweep.tables.columns import as_categories
from densweep.tables.table import Table


def shown_texts(table: Table, show: Sequence[str]) -> pd.DataFrame:
    """The columns that the user wants to see on each point, as text."""
    try:
        names = table.require(show)
    except InputError as error:
        raise InputError(f"`show`: {error}") from None
    return pd.DataFrame({name: as_categories(table.frame[name]).fillna("") for name in names})


def explorer_json(
    prepared: Prepared,
    seeding: Seeding,
    cuts: dict[str, Cut],
    grid: GridValues,
    cell: CellReader,
    texts: pd.DataFrame,
) -> str:
    """`cuts` holds each variant at the shown setting, which may lie outside the grid."""
    shown = cuts["real"].setting["eps"], cuts["real"].setting["min_pts"]

    def read(variant: str, setting: tuple[float, int]) -> tuple[np.ndarray, np.ndarray]:
        cut = cuts[variant]
        return (cut.labels, cut.is_core) if setting == shown else cell(variant, setting)

    return Explorer(
        tables={name: variant_of(prepared, name, seeding).rows for name in cuts},
        coding=prepared.preparation.coding,
        preparation=prepared.record["preparation"],
        grid=grid,
        shown=shown,
        load=read,
        input_rows=np.flatnonzero(prepared.is_used),
        texts=dict(texts.items()),
    ).as_json()
