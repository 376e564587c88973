"""Read options as they are typed, in YAML or on a command line, and name the first bad one."""

import csv
import math
import re
from collections.abc import Callable, Iterable
from datetime import timedelta
from typing import Annotated, Any, TypeVar

import numpy as np
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    ValidationError,
    model_validator,
)

from densweep.engine.inputs.durations import parse_duration
from densweep.engine.settings import (
    eps_values,
    min_pts_values,
)
from densweep.errors import InputError, unknown_name
from densweep.places.units import parse_length, show_duration

LENGTH_UNIT = re.compile(r"[\d.]\s*k?m\b", re.IGNORECASE)


def as_list(given: Any) -> Any:
    """A command line gives "a,b", and YAML may give one value without brackets."""
    values = next(csv.reader([given], skipinitialspace=True)) if isinstance(given, str) else given
    values = list(values) if isinstance(values, Iterable) else [values]
    values = [value.item() if isinstance(value, np.generic) else value for value in values]
    if any(isinstance(value, bool) for value in values):
        raise ValueError("true and false have no meaning here; put a name such as 'no' in quotes")
    return values


def names_or_none(given: Any) -> Any:
    if isinstance(given, str) and given == "none":
        return []
    return None if given is None else as_list(given)


def _in_kilometres(given: Any) -> Any:
    return parse_length(given) if isinstance(given, str) and LENGTH_UNIT.search(given) else given


def checked_window(given: Any) -> float | str | None:
    """A plain number is in the unit of the times, which are then numbers too."""
    if given is None:
        return None
    try:
        length = float(str(given))
    except ValueError:
        is_typed = isinstance(given, timedelta)
        text = show_duration(given) if is_typed and given >= timedelta(0) else str(given)
        parse_duration(text)
        return text
    if not 0 <= length < math.inf:
        raise ValueError(f"should be finite and at least 0, not {given!r}")
    return length


Radius = Annotated[float, BeforeValidator(_in_kilometres)]
EpsList = Annotated[tuple[Radius, ...], BeforeValidator(as_list), AfterValidator(eps_values)]
MinPtsList = Annotated[tuple[int, ...], BeforeValidator(as_list), AfterValidator(min_pts_values)]
Names = Annotated[list[str], BeforeValidator(as_list)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, given: Any) -> Any:
        given = {} if given is None else given  # YAML's reading of a key with nothing under it
        for key in given if isinstance(given, dict) else []:
            if key not in cls.model_fields:
                raise ValueError(unknown_name("key", str(key), list(cls.model_fields)))
        return given


Model = TypeVar("Model", bound=Section)


def checked(
    model: type[Model], given: dict[str, Any], name_key: Callable[[str], str] = str
) -> Model:
    """The checked section, or one error that names the first bad key."""
    try:
        return model.model_validate(given)
    except ValidationError as invalid:
        error = invalid.errors()[0]
        place = ".".join(key for key in error["loc"] if isinstance(key, str))
        if error["type"] == "value_error":
            problem = str(error["ctx"]["error"])
        elif error["type"] == "missing":
            problem = "this key is required"
        elif error["type"] in ("model_type", "dict_type"):
            problem = f"expected keys with values, not {error['input']!r}"
        else:
            problem = f"{error['msg'].replace('Input should', 'should')}, not {error['input']!r}"
        raise InputError(f"{name_key(place)}: {problem}" if place else problem) from None
