"""A sparse matrix as one column of text, in pgvector's spelling: `{1:0.5,7:2}/1000`.

Each cell holds positions from 1 with their values, and then the length. As text, the rows can be
stored, written and read again like any other column.
"""

from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from densweep.errors import InputError
from densweep.tables.table import Table

SPARSE_COLUMN = "vector"
_ENTRY = r"[1-9]\d{0,17}:[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?"
_CELL = rf"^\{{({_ENTRY}(,{_ENTRY})*)?\}}/[1-9]\d{{0,17}}$"
_PROBED_CELLS = 100
_ROWS_AT_ONCE = 4096


def spelt_out(matrix: Any) -> pd.Series:
    """`matrix` comes from `checked_sparse`."""
    rows, width = matrix.shape
    blocks = []
    for start, stop in pairwise([*range(0, rows, _ROWS_AT_ONCE), rows]):
        some = matrix[start:stop]
        numbers = (pa.array(each).cast(pa.string()) for each in (some.indices + 1, some.data))
        entries = pa.ListArray.from_arrays(some.indptr, pc.binary_join_element_wise(*numbers, ":"))
        cells = pc.binary_join_element_wise("{", pc.binary_join(entries, ","), f"}}/{width}", "")
        blocks.append(cells.cast(pa.large_string()))
    return pa.chunked_array(blocks, pa.large_string()).to_pandas()


def sparse_width(column: pd.Series) -> int:
    """The length of the column's sparse vectors, going by its first cells; 0 if it holds none."""
    first = column.dropna().iloc[:_PROBED_CELLS] if column.dtype.kind == "O" else ()
    if pd.api.types.infer_dtype(first) != "string":
        return 0
    cells = pa.array(list(first), pa.large_string())
    spelt = cells.filter(pc.match_substring_regex(cells, _CELL))
    return int(spelt[0].as_py().rpartition("/")[2]) if 2 * len(spelt) > len(cells) else 0


def as_sparse(table: Table, name: str, width: int) -> Any:
    """A row for each cell, of zeros for an empty one."""
    from scipy import sparse

    filled = table.frame[name].astype("string").fillna(f"{{}}/{width}")
    cells = pa.chunked_array([pa.array(filled, pa.large_string())]).combine_chunks()
    fits = pc.and_(pc.match_substring_regex(cells, _CELL), pc.ends_with(cells, f"/{width}"))
    problem = f"which is not a sparse vector of length {width:,}"
    table.refuse(name, ~fits.to_numpy(zero_copy_only=False), problem)
    inside = pc.utf8_slice_codeunits(cells, 1, -len(f"}}/{width}"))
    listed = inside.filter(pc.not_equal(inside, ""))
    numbers = pc.split_pattern(pc.replace_substring(listed, ":", ","), ",").flatten()
    positions, values = numbers.cast(pa.float64()).to_numpy().reshape(-1, 2).T
    rows = np.repeat(np.arange(len(cells)), pc.count_substring(inside, ":").to_numpy())
    for row in rows[(positions > width) | np.isinf(values)][:1]:
        raise InputError(
            f"row {table.lines[row]}, column {name!r} has an infinite value, "
            f"or a position beyond {width:,}"
        )
    return sparse.csr_array((values, (rows, positions.astype(np.int64) - 1)), (len(cells), width))
