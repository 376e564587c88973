"""A study's options. These models are the one home of their names and defaults."""

import codecs
import csv
import math
import re
from collections.abc import Callable, Iterable
from datetime import timedelta
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

import numpy as np
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)

from densweep.engine.inputs.durations import parse_duration
from densweep.engine.metrics import NAMES, Metric
from densweep.engine.settings import (
    MOST_REPLICATES,
    eps_values,
    min_pts_values,
    require_cells,
)
from densweep.errors import InputError, unknown_name
from densweep.lesson.subscribers import MEASURES
from densweep.methods.shared.registry import NAMES as METHOD_NAMES
from densweep.places.units import parse_length, show_duration
from densweep.study import layout
from densweep.study.comparing.choice import Methods, Parameters, checked_methods, compared
from densweep.study.results import Configuration, Seeding, Setting, Wishes

READING_KEYS = (
    "sheet",
    "encoding",
    "delimiter",
    "decimal",
    "header",
    "skip_rows",
    "baskets",
    "missing",
)

_CONTEXT_KEYS = ("by", "time", "weight")
_LENGTH_UNIT = re.compile(r"[\d.]\s*k?m\b", re.IGNORECASE)

_USUAL_EPS, _USUAL_MIN_PTS = range(6), range(3)  # as many as a derived grid has


def _as_list(given: Any) -> Any:
    """A command line gives "a,b", and YAML may give one value without brackets."""
    values = next(csv.reader([given], skipinitialspace=True)) if isinstance(given, str) else given
    values = list(values) if isinstance(values, Iterable) else [values]
    values = [value.item() if isinstance(value, np.generic) else value for value in values]
    if any(isinstance(value, bool) for value in values):
        raise ValueError("true and false have no meaning here; put a name such as 'no' in quotes")
    return values


def _names_or_none(given: Any) -> Any:
    if isinstance(given, str) and given == "none":
        return []
    return None if given is None else _as_list(given)


def _in_kilometres(given: Any) -> Any:
    return parse_length(given) if isinstance(given, str) and _LENGTH_UNIT.search(given) else given


def _checked_window(given: Any) -> float | str | None:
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
EpsList = Annotated[tuple[Radius, ...], BeforeValidator(_as_list), AfterValidator(eps_values)]
MinPtsList = Annotated[tuple[int, ...], BeforeValidator(_as_list), AfterValidator(min_pts_values)]
Names = Annotated[list[str], BeforeValidator(_as_list)]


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


class Focus(Section):
    eps: Annotated[Radius, AfterValidator(lambda eps: eps_values(eps)[0])]
    min_pts: Annotated[int, AfterValidator(lambda min_pts: min_pts_values(min_pts)[0])]


class LessonFocus(Focus):
    eps: Annotated[float, *Focus.model_fields["eps"].metadata] = 1.2
    min_pts: Annotated[int, *Focus.model_fields["min_pts"].metadata] = 5


class Options(Section):
    """What the lesson and a user's table have in common."""

    eps: EpsList | None = Field(
        default=None,
        description="Radii to try. For places they may have a unit, as in 200m or 1.5km. "
        "Default: chosen from the data.",
    )
    min_pts: MinPtsList | None = Field(
        default=None, description="MinPts values to try. Default: chosen from the data."
    )
    focus: Focus | None = Field(
        default=None, description="Label the rows at this eps and MinPts, whatever is recommended."
    )
    seed: int = Field(default=0, ge=0, description="Seeds the shuffles, samples and tests.")
    replicates: int = Field(
        default=99,
        ge=0,
        le=MOST_REPLICATES,
        description="Null draws for each test; 0 skips the tests.",
    )
    methods: Annotated[Methods, BeforeValidator(checked_methods)] = Field(
        default="all",
        description=f"Methods to compare: all, none, or some of {', '.join(METHOD_NAMES)}.",
    )
    k: int | None = Field(
        default=None,
        ge=1,
        description="The number of groups, for the answer and for the methods that take one. "
        "Default: chosen from the data.",
    )

    @model_validator(mode="before")
    @classmethod
    def _lengths_mean_places(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        if not _LENGTH_UNIT.search(f"{given.get('eps')} {given.get('focus')}"):
            return given
        if "metric" not in cls.model_fields or given.get("metric") not in (None, "geographic"):
            raise ValueError("an eps in m or km needs the geographic metric")
        return given | {"metric": "geographic"}

    @field_validator("focus", mode="before")
    @classmethod
    def _focus_from_pair(cls, given: Any) -> Any:
        if not isinstance(given, str | list | tuple):
            return given
        if len(pair := _as_list(given)) != 2:
            raise ValueError(f"expected eps and MinPts, as in 0.3,5, not {given!r}")
        return {"eps": pair[0], "min_pts": pair[1]}

    @model_validator(mode="after")
    def _check_grid(self) -> Self:
        require_cells(self.eps or _USUAL_EPS, self.min_pts or _USUAL_MIN_PTS)
        return self

    @property
    def variants(self) -> list[str]:
        return ["real", "shuffled"]

    @property
    def seeding(self) -> Seeding:
        return {"seed": self.seed, "is_lesson": isinstance(self, LessonOptions)}

    @property
    def setting_in_focus(self) -> Setting | None:
        return {"eps": self.focus.eps, "min_pts": self.focus.min_pts} if self.focus else None

    @property
    def result_names(self) -> list[str]:
        return layout.result_names(self.seeding["is_lesson"], self.replicates > 0, self.compared)

    @property
    def figure_names(self) -> list[str]:
        return layout.figure_names(self.seeding["is_lesson"], self.replicates > 0, self.compared)

    @property
    def compared(self) -> dict[str, Parameters]:
        return compared(self.methods)

    @property
    def wishes(self) -> Wishes:
        raise NotImplementedError

    def recorded(self) -> Configuration:
        """For the summary, which must be the same in any folder."""
        return self.model_dump(mode="json", exclude={"folder", "enabled", "path"})

    def preparing(self) -> dict[str, Any]:
        """The keyword arguments of `study.prepare.prepare`."""
        raise NotImplementedError


class LessonOptions(Options):
    seed: int = Field(default=20260218, ge=0, description="Seeds the table and every experiment.")
    candidates: int = Field(
        default=1400, ge=20, le=5_000_000, description="Candidate subscribers to generate."
    )
    eps: EpsList = Field(default=(0.6, 0.8, 1.0, 1.2, 1.5, 1.8), description="Radii to try.")
    min_pts: MinPtsList = Field(default=(3, 5, 9), description="MinPts values to try.")
    focus: LessonFocus = Field(
        default=LessonFocus(), description="The eps and MinPts that the lesson examines."
    )

    @property
    def wishes(self) -> Wishes:
        why = "The lesson examines DBSCAN."
        return {"use": "dbscan", "k": None, "parameters": {}, "why_dbscan": why}

    def preparing(self) -> dict[str, Any]:
        return {"columns": MEASURES}


class TableOptions(Options):
    use: str = Field(
        default="best",
        description="The method that gives the answer, or best to let the data choose.",
    )
    columns: Names | None = Field(
        default=None,
        min_length=1,
        description="The columns to cluster. Default: the numeric measurements.",
    )
    exclude: Names = Field(default=[], description="Columns not to cluster.")
    by: Names = Field(default=[], description="Columns whose groups are clustered apart.")
    time: str | None = Field(default=None, description="A column of times. It needs a window.")
    window: Annotated[float | str | None, BeforeValidator(_checked_window)] = Field(
        default=None, description="The longest time between two neighbours, such as 30min."
    )
    weight: str | None = Field(
        default=None, description="A column that says how many times each row counts."
    )
    truth: str | None = Field(
        default=None, description="A column of known classes, to score each method against."
    )
    show: Names = Field(
        default=[], description="Columns, such as an identifier, that the report shows for a point."
    )
    describe: Annotated[list[str] | None, BeforeValidator(_names_or_none)] = Field(
        default=None,
        description="The columns, besides the clustered ones, that may describe the clusters. "
        "With none, no value of another column reaches the report. Default: all that are fit.",
    )
    missing: Names = Field(
        default=[], description="Further marks for a missing value, such as -999 or <LOD."
    )
    metric: str | None = Field(
        default=None,
        description=f"One of {', '.join(NAMES)}. "
        "Default: euclidean; cosine for vectors, geographic for places, matching for categories.",
    )
    p: float | None = Field(default=None, description="The exponent of the minkowski metric.")
    scale: Literal["standard", "robust", "none"] | None = Field(
        default=None,
        description="How to put columns on one scale. Default: standard, unless they share a unit.",
    )
    transform: Literal["none", "log1p"] = Field(
        default="none", description="Applied to numbers before scaling."
    )
    sheet: str | None = Field(default=None, description="The worksheet to read.")
    encoding: str | None = Field(
        default=None, description="Of a text file, such as cp1254. Default: detected."
    )
    delimiter: str | None = Field(
        default=None, description="One character, or tab. Default: detected."
    )
    decimal: Literal[".", ","] | None = Field(
        default=None, description="The decimal mark. Default: detected."
    )
    header: bool | None = Field(
        default=None, description="Whether the first row names the columns. Default: detected."
    )
    skip_rows: int = Field(default=0, ge=0, description="Rows above the table. Default: detected.")
    baskets: bool | None = Field(
        default=None,
        description="For jaccard: whether each row lists its items. Default: detected.",
    )

    @field_validator("encoding")
    @classmethod
    def _check_encoding(cls, encoding: str | None) -> str | None:
        try:
            return encoding and codecs.lookup(encoding).name
        except LookupError:
            raise ValueError(f"there is no encoding {encoding!r}") from None

    @field_validator("delimiter")
    @classmethod
    def _check_delimiter(cls, delimiter: str | None) -> str | None:
        delimiter = "\t" if delimiter in ("tab", "\\t") else delimiter
        if delimiter is not None and (len(delimiter) != 1 or delimiter in '"\r\n'):
            raise ValueError(f"expected one character, or tab, not {delimiter!r}")
        return delimiter

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if self.p is not None and self.metric != "minkowski":
            raise ValueError("`p` belongs to the minkowski metric")
        if self.use not in ("best", *METHOD_NAMES):
            raise ValueError(f"`use`: {unknown_name('method', self.use, ['best', *METHOD_NAMES])}")
        if self.focus and self.use not in ("best", "dbscan"):
            raise ValueError(f"`focus` is a setting of DBSCAN, but `use` is {self.use}")
        if self.baskets and self.metric != "jaccard":
            raise ValueError("`baskets` need the jaccard metric")
        if self.metric not in (None, "minkowski"):
            self.metric = Metric.named(self.metric).name
        Metric.named("minkowski", self.p)
        return self

    @model_validator(mode="after")
    def _check_context(self) -> Self:
        if bool(self.time) != (self.window is not None):
            raise ValueError("`time` and `window` go together: give both, or neither")
        if (key := self._context_key) and self.use not in ("best", "dbscan"):
            raise ValueError(f"only DBSCAN can honour `{key}`, but `use` is {self.use}")
        if key and self.metric == "precomputed":
            raise ValueError(f"`{key}` needs the rows themselves, not precomputed distances")
        return self

    @property
    def _context_key(self) -> str | None:
        return next((key for key in _CONTEXT_KEYS if getattr(self, key)), None)

    @property
    def compared(self) -> dict[str, Parameters]:
        """No other method knows groups, times or weights, so each must then be named."""
        return {} if self._context_key and self.methods == "all" else super().compared

    @property
    def variants(self) -> list[str]:
        """Distances have no columns to shuffle."""
        return ["real"] if self.metric == "precomputed" else super().variants

    @property
    def wishes(self) -> Wishes:
        """Options that only make sense for DBSCAN ask for DBSCAN."""
        given = [key for key in ("focus", "eps", "min_pts") if getattr(self, key)]
        if self.use != "best":
            use, why = self.use, "You asked for it."
        elif key := self._context_key:
            use, why = "dbscan", f"You set `{key}`, which only DBSCAN can honour."
        elif given:
            use, why = "dbscan", f"You set `{given[0]}`, which asks for DBSCAN."
        elif not (self.compared or self.k):
            use, why = "dbscan", "No other method was tried, since `methods` is none."
        else:
            use, why = "best", ""
        return {
            "use": use,
            "k": self.k,
            "parameters": self.compared.get(use, {}),
            "why_dbscan": why,
        }

    def recorded(self) -> Configuration:
        return super().recorded() | {"p": "inf" if self.p == math.inf else self.p}

    def reading(self) -> dict[str, Any]:
        """The fields of `tables.read.ReadOptions`."""
        options = self.model_dump(include=set(READING_KEYS))
        return options if self.metric == "jaccard" else options | {"baskets": False}

    def model_reading(self, path: Path | None) -> dict[str, Any]:
        """How the model is to read new rows, if the table came from `path`."""
        return self.reading() | {"suffix": path.suffix.lower() if path else None}

    def preparing(self) -> dict[str, Any]:
        keys = {"columns", "exclude", "truth", "describe", "metric", "p", "scale", "transform"}
        return self.model_dump(include={*keys, *_CONTEXT_KEYS, "window"})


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
