"""The workflow's configuration. These models are the one home of its keys and defaults."""

import codecs
import csv
import math
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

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

from densweep.engine.metrics import NAMES, Metric
from densweep.engine.settings import eps_values, min_pts_values
from densweep.errors import InputError, unknown_name
from densweep.lesson.subscribers import MEASURES
from densweep.methods.shared.registry import NAMES as METHOD_NAMES
from densweep.study.layout import is_output
from densweep.study.method_choice import Methods, checked_methods, compared

READING_KEYS = ("sheet", "encoding", "delimiter", "decimal", "header", "skip_rows", "baskets")


def _as_list(given: Any) -> Any:
    """A command line gives "a,b", and YAML may give one value without brackets."""
    values = next(csv.reader([given], skipinitialspace=True)) if isinstance(given, str) else given
    values = values if isinstance(values, list | tuple) else [values]
    if any(isinstance(value, bool) for value in values):
        raise ValueError("true and false have no meaning here; put a name such as 'no' in quotes")
    return values


EpsList = Annotated[tuple[float, ...], BeforeValidator(_as_list), AfterValidator(eps_values)]
MinPtsList = Annotated[tuple[int, ...], BeforeValidator(_as_list), AfterValidator(min_pts_values)]
Names = Annotated[list[str], BeforeValidator(_as_list)]


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, given: Any) -> Any:
        given = {} if given is None else given  # YAML's reading of a key with nothing under it
        for key in given if isinstance(given, dict) else []:
            if key not in cls.model_fields:
                raise ValueError(unknown_name("key", str(key), list(cls.model_fields)))
        return given


Section = TypeVar("Section", bound=_Section)


class Setting(_Section):
    eps: Annotated[float, AfterValidator(lambda eps: eps_values(eps)[0])]
    min_pts: Annotated[int, AfterValidator(lambda min_pts: min_pts_values(min_pts)[0])]


class LessonFocus(Setting):
    eps: Annotated[float, *Setting.model_fields["eps"].metadata] = 1.2
    min_pts: Annotated[int, *Setting.model_fields["min_pts"].metadata] = 5


class Study(_Section):
    """What the lesson and a user's table have in common."""

    folder: str | None = Field(default=None, description="Where the study's files go.")
    eps: EpsList | None = Field(
        default=None, description="Radii to try. Default: chosen from the data."
    )
    min_pts: MinPtsList | None = Field(
        default=None, description="MinPts values to try. Default: chosen from the data."
    )
    focus: Setting | None = Field(
        default=None, description="Label the rows at this eps and MinPts, whatever is recommended."
    )
    seed: int = Field(default=0, ge=0, description="Seeds the shuffles, samples and tests.")
    replicates: int = Field(
        default=99, ge=0, le=100_000, description="Null draws for each test; 0 skips the tests."
    )
    methods: Annotated[Methods, BeforeValidator(checked_methods)] = Field(
        default="all",
        description=f"Methods to compare: all, none, or some of {', '.join(METHOD_NAMES)}.",
    )
    k: int | None = Field(
        default=None,
        ge=1,
        description="The number of clusters for the methods that need one. "
        "Default: as recommended, or else by the silhouette.",
    )

    @field_validator("focus", mode="before")
    @classmethod
    def _focus_from_pair(cls, given: Any) -> Any:
        if not isinstance(given, str | list):
            return given
        if len(pair := _as_list(given)) != 2:
            raise ValueError(f"expected eps and MinPts, as in 0.3,5, not {given!r}")
        return {"eps": pair[0], "min_pts": pair[1]}

    @property
    def variants(self) -> list[str]:
        return ["real", "shuffled"]

    @property
    def kind(self) -> dict[str, Any]:
        """What decides which files the study has: the arguments of `layout.result_names`."""
        return {
            "is_lesson": isinstance(self, Lesson),
            "is_tested": self.replicates > 0,
            "methods": list(compared(self.methods)),
        }

    def recorded(self) -> dict[str, Any]:
        """For the summary, which must be the same in any folder."""
        return self.model_dump(mode="json", exclude={"folder", "enabled"})

    def preparing(self) -> dict[str, Any]:
        """The arguments of `study.prepare.prepare`."""
        raise NotImplementedError


class Lesson(Study):
    enabled: bool = Field(default=True, description="Whether a plain `snakemake` runs the lesson.")
    seed: int = Field(default=20260218, ge=0, description="Seeds the table and every experiment.")
    candidates: int = Field(
        default=1400, ge=20, le=5_000_000, description="Candidate subscribers to generate."
    )
    eps: EpsList = Field(default=(0.6, 0.8, 1.0, 1.2, 1.5, 1.8), description="Radii to try.")
    min_pts: MinPtsList = Field(default=(3, 5, 9), description="MinPts values to try.")
    focus: LessonFocus = Field(
        default=LessonFocus(), description="The eps and MinPts that the lesson examines."
    )

    def preparing(self) -> dict[str, Any]:
        return {"columns": MEASURES}


class Table(Study):
    path: Path = Field(description="A CSV, TSV, Excel, Parquet, .npy or basket file.")
    columns: Names | None = Field(
        default=None,
        min_length=1,
        description="The columns to cluster. Default: the numeric measurements.",
    )
    exclude: Names = Field(default=[], description="Columns not to cluster.")
    truth: str | None = Field(
        default=None, description="A column of known classes, to score each method against."
    )
    show: Names = Field(
        default=[], description="Columns, such as an identifier, that the report shows for a point."
    )
    metric: str | None = Field(
        default=None,
        description=f"One of {', '.join(NAMES)}. "
        "Default: euclidean, or matching if no column is numeric.",
    )
    p: float | None = Field(default=None, description="The exponent of the minkowski metric.")
    scale: Literal["standard", "robust", "none"] | None = Field(
        default=None,
        description="How to put columns on one scale. Default: standard, or none for cosine.",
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

    @field_validator("path")
    @classmethod
    def _check_path(cls, path: Path) -> Path:
        if not (path := path.expanduser()).is_file():
            raise ValueError(
                f"{path} is a folder, not a file" if path.is_dir() else f"there is no file {path}"
            )
        return path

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
    def _check_metric(self) -> Self:
        if self.p is not None and self.metric != "minkowski":
            raise ValueError("p belongs to the minkowski metric")
        if self.baskets and self.metric != "jaccard":
            raise ValueError("baskets need the jaccard metric")
        if self.metric not in (None, "minkowski"):
            self.metric = Metric.named(self.metric).name
        Metric.named("minkowski", self.p)
        return self

    def refuse_overwriting(self, folder: Path) -> None:
        if is_output(self.path, folder):
            raise InputError(
                f"the study would overwrite its own input, {self.path}; choose another folder"
            )

    @property
    def variants(self) -> list[str]:
        """Distances have no columns to shuffle."""
        return ["real"] if self.metric == "precomputed" else super().variants

    def recorded(self) -> dict[str, Any]:
        given = super().recorded() | {"path": self.path.name}
        return given | {"p": "inf" if self.p == math.inf else self.p}

    def reading(self) -> dict[str, Any]:
        """The fields of `tables.read.ReadOptions`."""
        options = self.model_dump(include=set(READING_KEYS))
        return options if self.metric == "jaccard" else options | {"baskets": False}

    def preparing(self) -> dict[str, Any]:
        keys = {"columns", "exclude", "truth", "metric", "p", "scale", "transform"}
        return self.model_dump(include=keys)


class Config(_Section):
    lesson: Lesson = Lesson()
    tables: Annotated[dict[str, Table], BeforeValidator(lambda given: given or {})] = {}

    @model_validator(mode="after")
    def _assign_folders(self) -> Self:
        for name in self.tables:
            if (
                name == "lesson"
                or name[:1] in ". "
                or not all(c.isalnum() or c in "_-. " for c in name)
            ):
                raise ValueError(
                    f"{name!r} cannot name a table: use letters, digits, spaces, _, - and ., "
                    "and not 'lesson'"
                )
        taken: dict[str, str] = {}
        for name, study in self.named().items():
            study.folder = Path(study.folder or f"results/{name}").as_posix()
            if (other := taken.setdefault(str(Path(study.folder).resolve()).lower(), name)) != name:
                raise ValueError(f"{other} and {name} would share the folder {study.folder}")
            if isinstance(study, Table):
                study.refuse_overwriting(Path(study.folder))
        return self

    def named(self) -> dict[str, Study]:
        return {"lesson": self.lesson, **self.tables}


def load_config(given: dict[str, Any]) -> Config:
    return checked(Config, given)


def checked(
    model: type[Section], given: dict[str, Any], name_key: Callable[[str], str] = str
) -> Section:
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
