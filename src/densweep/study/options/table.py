"""The options of a user's table."""

import codecs
import math
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    field_validator,
    model_validator,
)

from densweep.engine.metrics import NAMES, Metric
from densweep.errors import unknown_name
from densweep.methods.shared.registry import NAMES as METHOD_NAMES
from densweep.study.comparing.choice import Parameters
from densweep.study.options.common import Options
from densweep.study.options.parsing import Names, checked_window, names_or_none
from densweep.study.results import Configuration, Wishes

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
    window: Annotated[float | str | None, BeforeValidator(checked_window)] = Field(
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
    describe: Annotated[list[str] | None, BeforeValidator(names_or_none)] = Field(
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
