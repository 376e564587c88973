"""From anything that holds rows and columns to a checked array."""

import sys
import warnings
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from densweep.engine.memory import require_memory
from densweep.errors import InputError

_FEWEST_SPARSE_COLUMNS, _MOST_FILLED = 100, 0.1


def is_sparse(data: Any) -> bool:
    return "scipy.sparse" in sys.modules and sys.modules["scipy.sparse"].issparse(data)


def stays_sparse(data: Any, metric: str) -> bool:
    """A table that is narrow or fairly full is searched faster when written out."""
    if metric not in ("cosine", "euclidean") or not is_sparse(data) or data.ndim != 2:
        return False
    rows, width = data.shape
    return _FEWEST_SPARSE_COLUMNS <= width < 2**32 and data.nnz < _MOST_FILLED * rows * width


def checked_sparse(data: Any) -> Any:
    """A copy by rows, in float64, with each row's entries in order."""
    from scipy import sparse

    if data.dtype.kind not in "biuf":
        raise InputError(f"the sparse matrix holds {data.dtype} values, not real numbers")
    matrix = sparse.csr_array(data, dtype=np.float64, copy=True)
    matrix.sum_duplicates()
    for at in np.flatnonzero(~np.isfinite(matrix.data))[:1]:
        row, column = matrix.indptr.searchsorted(at, "right") - 1, matrix.indices[at]
        raise InputError(f"row {row}, column {column} is NaN or infinite; values must be finite")
    return matrix


def as_array(data: Any, dense_type: type = np.float64) -> np.ndarray:
    """Two-dimensional and not empty. A flat sequence is one column."""
    if is_sparse(data):
        size = data.shape[0] * data.shape[-1] * np.dtype(dense_type).itemsize
        require_memory(2 * size, f"a sparse table of shape {data.shape}, written out in full,")
        data = data.astype(dense_type).toarray()
    elif isinstance(data, np.ma.MaskedArray):
        data = np.where(np.ma.getmaskarray(data), np.nan, data.data)
    try:
        array = native(np.asarray(data))
    except ValueError:
        lengths = [np.size(row) for row in data]
        row = next((at for at, length in enumerate(lengths) if length != lengths[0]), 0)
        raise InputError(
            f"rows differ in length: row 0 has {lengths[0]} values, row {row} has {lengths[row]}"
        ) from None
    if array.dtype.kind in "US" and not isinstance(data, np.ndarray):
        array = np.array(data, object)  # NumPy made text of any numbers beside the words
    if array.ndim not in (1, 2):
        raise InputError(f"expected a table of rows and columns, not {array.ndim} dimensions")
    array = array if array.ndim == 2 else array[:, None]
    refuse_empty(array.shape)
    return array


def refuse_empty(shape: tuple[int, ...]) -> None:
    if 0 in shape:
        raise InputError(f"the table is empty: it has {shape[0]} rows and {shape[1]} columns")


def column_names(data: Any) -> list[Hashable]:
    """Of a pandas or Polars frame or an Arrow table. Anything else has none."""
    is_arrow = hasattr(type(data), "num_columns")
    return list(data.schema.names if is_arrow else getattr(data, "columns", ()))


def native(data: Any) -> Any:
    """Arrays from FITS and other binary files may be big-endian, which pandas cannot search."""
    if isinstance(data, np.ndarray):
        return data if data.dtype.isnative else data.astype(data.dtype.newbyteorder("="))
    if hasattr(data, "isetitem"):  # a pandas frame
        for at, dtype in enumerate(data.dtypes):
            if not getattr(dtype, "isnative", True):
                data = data.copy(deep=False)
                data.isetitem(at, native(data.iloc[:, at].to_numpy()))
    return data


def as_numbers(data: Any, keep_single: bool = False) -> tuple[np.ndarray, Sequence[Hashable]]:
    array = as_array(data)
    names = column_names(data) or range(array.shape[1])
    if array.dtype.kind in "biuf":
        is_kept = keep_single and array.dtype == np.float32
        return np.ascontiguousarray(array, np.float32 if is_kept else np.float64), names
    if array.dtype.kind in "cmM":
        raise InputError(f"column {names[0]!r} holds {array.dtype} values, not real numbers")

    import pandas as pd

    table = np.empty(array.shape)
    for at, column in enumerate(array.T):
        table[:, at] = _real(pd.Series(column).mask(pd.isna(column), np.nan).tolist(), names[at])
    return table, names


def _real(values: list[Any], name: Hashable) -> list[float]:
    numbers = []
    with warnings.catch_warnings(action="error", category=np.exceptions.ComplexWarning):
        try:
            for value in values:
                numbers.append(float(value))
        except (TypeError, ValueError, np.exceptions.ComplexWarning):
            raise InputError(
                f"row {len(numbers)}, column {name!r} is {value!r}, which is not a number. "
                "The gower and matching metrics take categories."
            ) from None
    return numbers


def checked_finite(
    table: np.ndarray, names: Sequence[Hashable], allow_missing: bool = False
) -> np.ndarray:
    is_usable = ~np.isinf(table) if allow_missing else np.isfinite(table)
    if not is_usable.all():
        row, column = np.unravel_index(is_usable.argmin(), table.shape)
        what = "NaN (missing)" if np.isnan(table[row, column]) else "infinite"
        raise InputError(f"row {row}, column {names[column]!r} is {what}; values must be finite")
    return table
