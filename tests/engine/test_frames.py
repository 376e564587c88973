"""Under Gower's distance, an amount is a number whichever type or library holds it."""

from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from test_metrics import matrix_of

import densweep

FRAMES = {
    "objects": lambda columns: pd.DataFrame(columns, dtype=object),
    "arrow-backed": lambda columns: pa.table(columns).to_pandas(types_mapper=pd.ArrowDtype),
    "arrow": pa.table,
    "polars": pl.DataFrame,
}
AMOUNTS = {
    "integer": int,
    "decimal": lambda step: Decimal("0.25") * step,
    "date": lambda step: date(2020, 1, 1 + step),
    "datetime": lambda step: datetime(2020, 1, 1, step, tzinfo=UTC),
    "time": lambda step: time(8, step),
    "duration": lambda step: timedelta(hours=step),
}


@pytest.mark.parametrize("frame", FRAMES.values(), ids=FRAMES)
@pytest.mark.parametrize("amount", AMOUNTS.values(), ids=AMOUNTS)
def test_amounts_are_numbers_and_words_are_categories(amount, frame):
    values = [amount(0), amount(1), amount(4), None]
    table = frame({"amount": values, "kind": ["a", "a", "b", "a"]})
    assert matrix_of(table, "gower")[0].tolist() == [0, 0.125, 1, 0]
    model = densweep.DBSCAN(0.13, min_samples=3, metric="gower").fit(
        frame({"amount": values[:1] * 3 + values[2:3], "kind": list("aaab")})
    )
    new = frame({"amount": [amount(1), amount(2)], "kind": ["a", "a"]})
    assert model.predict(new).tolist() == [0, -1]


def test_dates_of_different_types_are_on_one_scale():
    days = pd.DataFrame({"day": [date(2020, 1, 1), date(2020, 1, 2), date(2020, 1, 11)]})
    model = densweep.DBSCAN(0.15, min_samples=2, metric="gower").fit(days)
    new = pd.DataFrame({"day": pd.to_datetime(["2020-01-03", "2020-01-05"])})
    assert model.predict(new).tolist() == [0, -1]


def test_periods_and_decimals_beside_whole_numbers_are_amounts():
    days = pd.PeriodIndex(["2020-01-01", "2020-01-02", "2020-01-05"], freq="D")
    table = pd.DataFrame({"day": days, "price": [0, Decimal("0.5"), 2.0]})
    assert matrix_of(table, "gower")[0].tolist() == [0, 0.25, 1]


@pytest.mark.parametrize("frame", FRAMES.values(), ids=FRAMES)
def test_a_fault_is_named_by_its_column(frame):
    with pytest.raises(densweep.InputError, match="row 1, column 'b' is NaN"):
        densweep.sweep(frame({"a": [1.0, 2.0], "b": [1.0, None]}), 1, 2)
