"""A small table of readings, and ways to save it and read it back."""

import numpy as np
import pandas as pd

from densweep.tables.read import ReadOptions, read_table

_RNG = np.random.default_rng(0)
READINGS = pd.DataFrame(
    {
        "site": [f"s{row}" for row in range(60)],
        "temp": _RNG.normal(15, 4, 60).round(2),
        "humidity": _RNG.normal(60, 9, 60).round(2),
    }
)


def read_saved(path, content, **options):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_table(path, ReadOptions(**options))
