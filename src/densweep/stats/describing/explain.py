"""What each cluster is, in the table's own units."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from densweep.stats.describing.profiles import CategoryProfile, Members, NumberProfile
from densweep.stats.describing.rules import find_rule

MOST_EXPLAINED = 100  # the largest clusters get traits and a rule; all get typical values
_MOST_TRAITS = 3
_MOST_RULE_COLUMNS = 30
_LEAST_CONTRAST = 0.25
_TEXTS = ["traits", "rule", "rule_accuracy", "rule_precision", "rule_recall"]


def explain_clusters(
    frame: pd.DataFrame, used: list[str], labels: np.ndarray, untold: Collection[str] = ()
) -> pd.DataFrame:
    """A row for each cluster. `frame` has floats and categories; rules read the `used` columns.

    No trait is about an `untold` column.
    """
    members, may_rule = Members(labels), set(used)
    profiles = {
        name: (NumberProfile if column.dtype.kind == "f" else CategoryProfile)(column, members)
        for name, column in frame.items()
    }
    described = {}
    for cluster in np.argsort(-members.sizes, kind="stable")[:MOST_EXPLAINED]:
        contrast = {name: profile.contrast(cluster) for name, profile in profiles.items()}
        ranked = sorted(contrast, key=contrast.__getitem__, reverse=True)
        told = [name for name in ranked if name not in untold]
        telling = [name for name in told[:_MOST_TRAITS] if contrast[name] >= _LEAST_CONTRAST]
        traits = "; ".join(profiles[name].trait(cluster) for name in telling)
        columns = [name for name in ranked if name in may_rule][:_MOST_RULE_COLUMNS]
        described[cluster] = traits, *find_rule(frame[columns], labels == cluster)
    sizes = members.sizes
    counts = pd.DataFrame(
        {"cluster": np.arange(len(sizes)), "size": sizes, "share": sizes / len(labels)}
    )
    texts = pd.DataFrame.from_dict(described, orient="index", columns=_TEXTS).reindex(counts.index)
    typical = pd.DataFrame({f"typical_{name}": each.typical() for name, each in profiles.items()})
    return pd.concat([counts, texts, typical], axis=1)
