"""The lesson's argument, and where it stops holding. Every claim follows from its numbers."""

from typing import Any

from densweep.report.page.findings import Passage, are_related, dependence
from densweep.report.wording import count, listed, setting, span
from densweep.study.results import Summary

_MOST_SIZES = 8
_RECOVERED = 0.99  # the adjusted Rand index from which a method has found the rings
_CRITERIA = {  # what each measures, how it is printed, and the method that was built for it
    "distance_to_means": (
        "The summed distance from rows to their cluster's mean",
        ".2f",
        "k-means",
    ),
    "longest_link": ("The longest link needed to hold a cluster together", ".4f", "DBSCAN"),
}


def opening(lesson: dict[str, Any]) -> list[str]:
    table, focus = lesson["table"], lesson["focus"]
    sizes = [f"{size:,}" for size in focus["sizes"]]
    found = count(focus["clusters"], "cluster")
    if len(sizes) > _MOST_SIZES:
        found += f", the largest of {sizes[0]} rows,"
    elif sizes:
        found += f", of {listed([*sizes[:-1], count(focus['sizes'][-1], 'row')])},"
    return [
        f"A fictional utility has {count(table['rows'], 'subscriber')} with a meter reading. "
        f"The training share, {table['split'][0]:,} of them, is standardised and clustered.",
        f"At {setting(focus)}, DBSCAN finds {found} and {count(focus['noise'], 'noise row')}.",
        "The lesson asks what that result is worth.",
    ]


def shuffling(lesson: dict[str, Any]) -> Passage:
    overall = lesson["sweep_summary"]
    settings, noisier = overall["settings"], overall["less_noise_than_shuffled"]
    differing = overall["cluster_count_differs"]
    counts = [cell["shuffled_clusters"] for cell in lesson["sweep"]]
    if noisier == settings:
        title = "Shuffled rows have more noise"
    else:
        title = f"Shuffled rows have more noise {'only at some' if noisier else 'at no'} setting"
        title += "s" * bool(noisier)
    sentences = [
        "Shuffling each column on its own keeps its values and breaks its ties to the others.",
        f"The shuffled rows have more noise than the real ones at {_some_of(noisier, settings)}, "
        f"and another number of clusters at {_some_of(differing, settings)}.",
    ]
    if max(counts) < 2:
        return Passage(title, [*sentences, "In this grid they never form more than one cluster."])
    return Passage(
        f"{title}, {'but' if noisier else 'and'} they form “clusters” too",
        [
            *sentences,
            f"They form {span(counts, 'cluster')} of their own, so a count of clusters shows "
            "nothing by itself.",
        ],
    )


def rings(scores: dict[str, Any]) -> Passage:
    apart = scores["disagreements"]
    sentences = [
        f"On two rings, k-means and DBSCAN disagree about {f'{apart:,}' if apart else 'none'} of "
        f"the {scores['rows']:,} rows."
    ]
    winners = []
    for key, (measure, digits, _) in _CRITERIA.items():
        kmeans, dbscan = (scores[method][key] for method in ("kmeans", "dbscan"))
        one, other = format(kmeans, digits), format(dbscan, digits)
        winners.append(None if one == other else "k-means" if kmeans < dbscan else "DBSCAN")
        choice = f"prefers {winners[-1]}" if winners[-1] else "is a tie"
        sentences.append(f"{measure} {choice} ({one} for k-means, {other} for DBSCAN).")
    if None in winners:
        return Passage("The criteria do not both tell the methods apart", sentences)
    if winners[0] == winners[1]:
        return Passage(f"Both criteria prefer {winners[0]} here", sentences)
    is_as_built = winners == [method for _, _, method in _CRITERIA.values()]
    return Passage(
        "Each criterion prefers the method built for it"
        if is_as_built
        else "The criteria disagree",
        [*sentences, "So “better” means nothing until the criterion is named."],
    )


def limit_of_shuffling(summary: Summary) -> Passage:
    is_related = are_related(summary["dependence"])
    title = {
        (True, "no clusters"): "The columns are related, yet no separate groups were found",
        (True, "clusters"): "The columns are related, and a second test finds separate groups",
        (False, "clusters"): "The shuffle finds nothing, yet a second test finds separate groups",
        (False, "no clusters"): "Neither related columns nor separate groups were found",
    }
    key: Any = is_related, summary["verdict"]
    return Passage(
        title.get(key, "A shuffle cannot show that there are groups"),
        [
            "Less noise than a shuffle shows that the columns are related, not that the rows form "
            "groups: one slanted lump does as well.",
            *dependence(summary),
        ],
    )


def limit_of_levels(level_warnings: list[str]) -> Passage:
    why = "A column with a few levels cuts the rows into slices if its step is more than eps."
    if level_warnings:
        return Passage("The clusters may only mirror a column's levels", [why, *level_warnings])
    return Passage(
        "No column's levels were found to make the clusters",
        [why, "The check for this found no such column at the focus."],
    )


def limit_of_rings(comparison: dict[str, Any]) -> Passage:
    ran = [row for row in comparison["methods"] if row["truth_ari"] is not None]
    right = [row["title"] for row in ran if row["truth_ari"] >= _RECOVERED]
    others = [title for title in right if title != "DBSCAN"]
    if others:
        is_shared = len(others) < len(right)
        title = (
            "DBSCAN is not alone in finding the rings" if is_shared else "DBSCAN misses the rings"
        )
    else:
        title = "Only DBSCAN finds the rings here" if right else "No method finds the rings here"
    return Passage(
        title,
        [
            "The rings were made for the purpose, so each row's true ring is known.",
            f"Of {count(len(ran), 'method')} run on them, {listed(right) or 'none'} "
            f"{'recover' if len(right) > 1 else 'recovers'} the rings (adjusted Rand index of at "
            f"least {_RECOVERED}).",
            "That holds for this shape and these parameters, and ranks no method for other tables.",
        ],
    )


def _some_of(some: int, settings: int) -> str:
    if settings == 1:
        return "the one setting" if some else "no setting"
    if some == settings:
        return f"all {settings:,} settings"
    return f"{f'{some:,}' if some else 'none'} of the {settings:,} settings"
