from datetime import timedelta

import pytest

from densweep.engine.inputs.durations import parse_duration
from densweep.errors import InputError
from densweep.places.units import parse_length, show_duration, show_length


@pytest.mark.parametrize(
    ("text", "kilometres", "shown"),
    [
        ("200m", 0.2, "200 m"),
        ("1.5km", 1.5, "1.5 km"),
        (" 1000 M", 1, "1 km"),
        ("4.1m", 0.0041, "4.1 m"),
        (".05km", 0.05, "50 m"),
        ("2e4km", 20_000, "20000 km"),
        ("0.01m", 1e-5, "0.01 m"),
    ],
)
def test_lengths(text, kilometres, shown):
    assert parse_length(text) == parse_length(shown) == kilometres
    assert show_length(kilometres) == shown


def test_a_length_is_rounded_before_its_unit_is_chosen():
    assert show_length(0.9999, digits=3) == "1 km"


@pytest.mark.parametrize("text", ["", "m", "0m", "-5m", "5 miles", "1,5km", "1e999km", "nan m"])
def test_bad_lengths(text):
    with pytest.raises(InputError, match=r"200m or 1\.5km"):
        parse_length(text)


@pytest.mark.parametrize(
    ("text", "seconds", "shown"),
    [
        ("30min", 1800, "30 min"),
        ("1.5H", 5400, "1 h 30 min"),
        ("1h30min", 5400, "1 h 30 min"),
        ("2 weeks", 14 * 86_400, "14 d"),
        ("0.1s", 0.1, "100 ms"),
        ("0s", 0, "0 s"),
    ],
)
def test_durations(text, seconds, shown):
    assert parse_duration(text) == parse_duration(shown) == timedelta(seconds=seconds)
    assert show_duration(timedelta(seconds=seconds)) == shown


@pytest.mark.parametrize(
    "text", ["", "30", "30m", "-1h", "1 month", "1h30", "1,5h", "9" * 19 + "d"]
)
def test_bad_durations(text):
    with pytest.raises(InputError, match="30min"):
        parse_duration(text)
