"""What each cluster is, for clusters.csv and for the page."""

import numpy as np
import pandas as pd

from densweep.engine.hierarchy import NOISE
from densweep.stats.describing.explain import MOST_EXPLAINED, explain_clusters
from densweep.study.labels import Grouping
from densweep.study.level_warnings import level_warnings
from densweep.study.prepare import Prepared
from densweep.study.results import Explanation
from densweep.tables.describing import describing_columns
from densweep.tables.table import Table


def explain(
    table: Table, prepared: Prepared, grouping: Grouping
) -> tuple[pd.DataFrame, Explanation]:
    preparation, record, setting = prepared.preparation, prepared.record, grouping.setting
    labels = grouping.labels if setting else np.full(len(prepared.coded), NOISE)
    frame, clustered = describing_columns(
        table, preparation, record["describing"], record["truth"], prepared.is_used
    )
    clusters = explain_clusters(frame, clustered, labels)
    largest = clusters.nlargest(MOST_EXPLAINED, "size")
    return clusters, {
        "clusters": len(clusters),
        "noise": int(np.count_nonzero(labels == NOISE)),
        "largest": largest.loc[:, :"rule_recall"].to_dict("records"),
        "typical": {
            name: largest[f"typical_{name}"].astype(object).fillna("").tolist()
            for name in ([] if preparation.kinds == ["basket"] else clustered)
        },
        "warnings": level_warnings(prepared.coded, preparation, setting["eps"], labels)
        if setting
        else [],
    }
