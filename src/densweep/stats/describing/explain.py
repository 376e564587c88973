"""What each cluster is, in the table's own units."""

from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from densweep.stats.describing.rules import find_rule
from densweep.stats.overlap import cluster_sizes

MOST_EXPLAINED = 100  # the largest clusters get traits and a rule; all get typical values
_MOST_TRAITS = 3
_MOST_RULE_COLUMNS = 30
_LEAST_CONTRAST = 0.25


def explain_clusters(frame: pd.DataFrame, used: list[str], labels: np.ndarray) -> pd.DataFrame:
    """A row for each cluster. `frame` has floats and categories; rules read the `used` columns."""
    sizes = cluster_sizes(labels)
    profiles = {name: _profile(frame[name], labels, len(sizes)) for name in frame}
    contrast = pd.DataFrame({name: profile["contrast"] for name, profile in profiles.items()})
    described: dict[int, dict[str, Any]] = {}
    for cluster in np.argsort(-sizes, kind="stable")[:MOST_EXPLAINED]:
        ranked = contrast.loc[cluster].sort_values(ascending=False, kind="stable")
        telling = ranked[ranked >= _LEAST_CONTRAST].index[:_MOST_TRAITS]
        columns = [name for name in ranked.index if name in used][:_MOST_RULE_COLUMNS]
        inside = labels == cluster
        rule = asdict(find_rule(frame[columns], inside))
        described[cluster] = {
            "traits": "; ".join(
                _trait(frame[name], inside, profiles[name].loc[cluster]) for name in telling
            ),
            "rule": rule.pop("text"),
            **{f"rule_{name}": value for name, value in rule.items()},
        }
    counts = pd.DataFrame(
        {"cluster": np.arange(len(sizes)), "size": sizes, "share": sizes / len(labels)}
    )
    typical = pd.DataFrame(
        {f"typical_{name}": profile["typical"] for name, profile in profiles.items()}
    )
    texts = pd.DataFrame.from_dict(described, orient="index").reindex(
        index=counts.index,
        columns=["traits", "rule", "rule_accuracy", "rule_precision", "rule_recall"],
    )
    return pd.concat([counts, texts, typical], axis=1)


def _profile(column: pd.Series, labels: np.ndarray, clusters: int) -> pd.DataFrame:
    """By cluster: the typical value, and from 0 to 1 how well the column tells it from the rest."""
    if column.dtype.kind == "f":
        ranks = column.rank(pct=False).groupby(labels).agg(["mean", "count"])
        known = column.count()
        # The chance that one of its rows is above one of the rest, as in the Mann-Whitney test.
        above = (ranks["mean"] - (ranks["count"] + 1) / 2) / (known - ranks["count"])
        typical = column.groupby(labels).median().map(lambda median: float(f"{median:.15g}"))
        profile = pd.DataFrame({"typical": typical, "lean": 2 * above - 1})
    else:
        counts = (
            column.groupby(labels).value_counts().rename("rows").rename_axis(["label", "level"])
        )
        counts = counts[counts > 0].reset_index()
        inside = counts.groupby("label")["rows"].transform("sum")
        elsewhere = counts.groupby("level", observed=True)["rows"].transform("sum") - counts["rows"]
        counts["share"], counts["elsewhere"] = (
            counts["rows"] / inside,
            elsewhere / (column.count() - inside),
        )
        counts["lean"] = (counts["share"] - counts["elsewhere"]).fillna(0)
        by_label = counts.groupby("label")
        profile = counts.loc[by_label["lean"].idxmax()].set_index("label")
        profile["typical"] = (
            counts.loc[by_label["rows"].idxmax()].set_index("label")["level"].astype("string")
        )
    return profile.assign(contrast=profile["lean"].abs().fillna(0)).reindex(range(clusters))


def _trait(column: pd.Series, inside: np.ndarray, profile: pd.Series) -> str:
    if "level" in profile:
        shares = f"{profile.share:.0%}; other rows {profile.elsewhere:.0%}"
        return f"{column.name} is {profile.level} ({shares})"
    measure, own, rest = "median", profile.typical, column[~inside].median()
    if own == rest:
        measure, own, rest = "mean", column[inside].mean(), column[~inside].mean()
    values = f"{measure} {_readable(own)}; other rows {_readable(rest)}"
    return f"{'high' if own > rest else 'low'} {column.name} ({values})"


def _readable(number: float) -> str:
    """Four digits, but never an exponent for a number of everyday size."""
    return f"{number:,.0f}" if 10_000 <= abs(number) < 1e15 else f"{number:.4g}"
