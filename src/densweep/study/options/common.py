"""The options of every study, and those of the lesson."""

from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    field_validator,
    model_validator,
)

from densweep.engine.settings import (
    MOST_REPLICATES,
    eps_values,
    min_pts_values,
    require_cells,
)
from densweep.lesson.subscribers import MEASURES
from densweep.methods.shared.registry import NAMES as METHOD_NAMES
from densweep.study import layout
from densweep.study.comparing.choice import Methods, Parameters, checked_methods, compared
from densweep.study.options.parsing import (
    LENGTH_UNIT,
    EpsList,
    MinPtsList,
    Radius,
    Section,
    as_list,
)
from densweep.study.results import Configuration, Seeding, Setting, Wishes

_USUAL_EPS, _USUAL_MIN_PTS = range(6), range(3)  # as many as a derived grid has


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
        if not LENGTH_UNIT.search(f"{given.get('eps')} {given.get('focus')}"):
            return given
        if "metric" not in cls.model_fields or given.get("metric") not in (None, "geographic"):
            raise ValueError("an eps in m or km needs the geographic metric")
        return given | {"metric": "geographic"}

    @field_validator("focus", mode="before")
    @classmethod
    def _focus_from_pair(cls, given: Any) -> Any:
        if not isinstance(given, str | list | tuple):
            return given
        if len(pair := as_list(given)) != 2:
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
