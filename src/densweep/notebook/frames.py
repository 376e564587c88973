"""A study's columns as a data frame that lines up with the user's."""

from typing import Any

import pandas as pd
import pyarrow as pa

from densweep.study.labels import Columns


def index_of(table: Any) -> pd.Index | None:
    return table.index if isinstance(table, pd.DataFrame | pd.Series) else None


def labels_frame(columns: Columns | pa.Table, index: pd.Index | None = None) -> pd.DataFrame:
    """Clusters stay whole numbers, also where an excluded row has none."""
    nullable = {pa.int32(): pd.Int32Dtype()}
    frame = pa.table(columns).to_pandas(types_mapper=nullable.get, ignore_metadata=True)
    return frame if index is None else frame.set_axis(index)
