"""What the page says of any study. Each sentence follows from the results that it is given."""

import math
from collections.abc import Callable
from typing import NamedTuple

from densweep.report.wording import (
    count,
    distance_unit,
    gaps,
    p_value,
    percent,
    shape_of_groups,
    span,
)
from densweep.stats.significance.replicates import FEWEST_REPLICATES, LEVEL
from densweep.study.results import (
    BaselineMeans,
    HoldoutResult,
    Outcome,
    Significance,
    Summary,
    SweepRow,
)
from densweep.study.summary import NO_REPLICATES
from densweep.tables.preparation import SavedPreparation

_DISTANCES = {
    "matching": "the share of columns in which two rows differ",
    "jaccard": "the share of two rows' items that only one of them has",
    "gower": "two rows' average difference over the columns, from 0 to 1",
    "cosine": "1 minus the cosine of the angle between two rows",
    "correlation": "1 minus the correlation between two rows",
    "mahalanobis": "in standard deviations, once the columns are made uncorrelated",
    "precomputed": "as the table gives it",
}
_ORDINALS = ("nearest", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")


class Passage(NamedTuple):
    """A claim, and the sentences that support it."""

    title: str
    sentences: list[str]


def verdict(summary: Summary) -> Passage:
    test, best = summary["separation"], summary["recommended"]
    if summary["verdict"] == "clusters":
        return Passage(
            f"{shape_of_groups(test)}.",
            [
                gaps(test),
                "One lump of similar data would rarely show such a gap "
                f"(separation test, {_p(test)}).",
            ],
        )
    if summary["verdict"] == "no clusters":
        return Passage(
            "No separate groups were found.",
            [
                "The rows have no gap clearer than one lump of similar data would show by chance "
                f"(separation test, {_p(test)}). Groups that overlap, or are very small, can "
                "escape the test."
            ],
        )
    found = f"DBSCAN finds {count(best['clusters'], 'cluster')}" if best else None
    return Passage(
        f"{found or 'The rows look like one mass'}, but this is untested.",
        [f"The separation test gave no verdict: {why_untested(test)}."],
    )


def distance(preparation: SavedPreparation) -> str:
    """What eps measures."""
    meaning = _DISTANCES.get(preparation["coding"]["metric"][0])
    logged = ", after taking log(1 + x)" if preparation["transform"] == "log1p" else ""
    return f"Distance is {meaning or f'in {distance_unit(preparation)}'}{logged}."


def yield_of(cell: Outcome, rows: int) -> str:
    """What a setting makes of the rows."""
    noise = cell["noise"]
    if not cell["clusters"]:
        return f"It finds no cluster: all {count(rows, 'row')} are noise."
    left = f"{noise:,} of the {count(rows, 'row')} ({percent(noise / rows)})"
    rest = f"leaves {left} outside, as noise" if noise else f"places all {count(rows, 'row')}"
    return f"It finds {count(cell['clusters'], 'cluster')} and {rest}."


def sensitivity(sweep: list[SweepRow]) -> Passage:
    real = [row for row in sweep if row["variant"] == "real"]
    clusters, noise = ([row[key] for row in real] for key in ("clusters", "noise"))
    found = f"{span(clusters, 'cluster')} and {span(noise, 'noise row')}"
    if len(real) == 1:
        return Passage(
            "One setting cannot show how much the setting matters",
            [f"The grid has one setting, at which the real rows have {found}."],
        )
    across = f"Across the grid's {len(real):,} settings, the real rows have {found}."
    if len(set(clusters)) == 1:
        return Passage("The number of clusters is the same throughout the grid", [across])
    return Passage(
        "The setting decides the answer",
        [across, "So a result should always come with its setting, and with how many were tried."],
    )


def marking(means: BaselineMeans, min_pts: int) -> Passage:
    """The noise rows against as many rows marked at random."""
    noise, random, everyone, limits = (
        means["noise"],
        means["random"],
        means["all"],
        means["random_range"],
    )
    if noise is None or random is None or everyone is None or limits is None:
        return Passage(
            "The noise cannot be judged here",
            ["At this setting there is no noise to compare, or too few rows to measure it."],
        )
    written = _like(max(noise, everyone))
    low, high = limits
    sentences = [
        f"A noise row's fifth nearest neighbour is on average {written(noise)} away. For as many "
        f"rows marked at random it is {written(random)} ({written(low)} to {written(high)} in 95% "
        f"of such markings), and for all rows {written(everyone)}."
    ]
    if written(noise) == written(random) or noise < random:
        return Passage("The noise is no more isolated than rows marked at random", sentences)
    lead = f"DBSCAN leads by {written(noise - random)}"
    if written(noise) == written(high) or noise < high:
        return Passage(
            "The noise leads random marking by no more than chance",
            [*sentences, f"{lead}, but another random marking could do as well."],
        )
    return Passage(
        "The noise beats random marking, almost by definition",
        [
            *sentences,
            f"{lead}, but that says little: MinPts {min_pts} marks rows by how far away their "
            f"{_neighbor(min_pts - 1)} is, and the score is just such a distance.",
        ],
    )


def separation(summary: Summary) -> list[str]:
    test, sentences = summary["separation"], list(verdict(summary).sentences)
    if test["p_value"] is not None:
        sentences.append(
            "The test looks for a valley in the density at every eps, and compares the clearest "
            f"with those of {count(test['replicates'], 'single lump')} drawn with the data's skew "
            "and correlations."
        )
        if test["rows_tested"] < summary["rows"]["used"]:
            sentences.append(
                f"It used {test['rows_tested']:,} of the {summary['rows']['used']:,} rows, since "
                "copies count once and a large table is sampled."
            )
    if summary["verdict"] == "clusters":
        sentences.append("It does not say that every cluster is real.")
    return sentences


def are_related(test: Significance) -> bool | None:
    """None if the dependence test could not tell."""
    if test["p_value"] is None or test["replicates"] < FEWEST_REPLICATES:
        return None
    return test["p_value"] <= LEVEL


def dependence(summary: Summary) -> list[str]:
    test = summary["dependence"]
    if test["p_value"] is None:
        return [f"Whether the columns are related was not tested: {why_untested(test)}."]
    against = f"Against {count(test['replicates'], 'shuffled table')}"
    if test["rows_tested"] < summary["rows"]["used"]:
        against += f", on a random sample of {test['rows_tested']:,} rows"
    found = {
        True: "the columns are related",
        False: "no relation between the columns was found",
        None: "too few to reach 0.05, the test cannot tell whether the columns are related",
    }[are_related(test)]
    return [f"{against}, {found} (dependence test, {_p(test)})."]


def holdout(held: HoldoutResult) -> list[str]:
    return [
        f"Fitted to {count(held['fitted_rows'], 'row')}, the setting leaves "
        f"{percent(held['fitted_noise'])} of them as noise, and {percent(held['new_noise'])} of "
        f"{count(held['new_rows'], 'row')} that it has not seen.",
        "The labels that it predicts for those rows agree with clustering them afresh at "
        f"{held['agreement']:.2f} (adjusted Rand index: 1 is the same, 0 is chance).",
        "MinPts is lowered to suit fewer rows, but small clusters can still break up.",
    ]


def why_untested(test: Significance) -> str:
    reason = str(test["reason"]).rstrip(".")
    return f"the tests were switched off ({reason})" if reason == NO_REPLICATES else reason


def _p(test: Significance) -> str:
    return p_value(test).replace(" ", "\N{NBSP}")


def _like(largest: float) -> Callable[[float], str]:
    """Writes distances to four decimals, or to about as many digits if they are of another size."""
    is_ordinary = 0.1 <= largest < 100 or largest == 0
    decimals = 4 if is_ordinary else max(3 - math.floor(math.log10(largest)), 0)
    return f"{{:,.{decimals}f}}".format


def _neighbor(place: int) -> str:
    if 1 <= place <= len(_ORDINALS):
        return f"{_ORDINALS[place - 1]} neighbour"
    ending = "th" if place % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(place % 10)
    return f"{place:,}{ending or 'th'} neighbour"
