"""What the scale of a column is learnt from."""

import numpy as np
import pandas as pd


def center_and_spread(values: np.ndarray, scale: str) -> tuple[np.ndarray, np.ndarray]:
    # Dividing by a power of two changes no digit, and keeps the squares from overflowing.
    unit = np.ldexp(1.0, np.frexp(np.abs(values).max(axis=0))[1] - 1)
    in_units = values / unit
    center, spread = in_units.mean(axis=0) * unit, in_units.std(axis=0) * unit
    if scale == "robust":
        low, center, high = np.quantile(values, [0.25, 0.5, 0.75], axis=0)
        spread = np.where(high > low, high - low, spread)
    return center, np.where(np.ptp(values, axis=0) > 0, spread, 1.0)


def tamed(values: pd.DataFrame, wild: dict[str, np.ndarray]) -> pd.DataFrame:
    """With each wild cell at its column's median, for the metrics that learn their own scale."""
    result = values.copy(deep=False)
    for name, cells in wild.items():
        result[name] = values[name].mask(cells, values[name].median())
    return result
