"""What a study of a wide table says of its clusters."""

import numpy as np
import pandas as pd

import densweep


def test_clusters_have_typical_rows_and_words_in_the_table_and_on_the_page(tmp_path):
    rng, topic = np.random.default_rng(0), np.arange(150) % 3
    frame = pd.DataFrame(rng.normal(size=(3, 50))[topic] + rng.normal(0, 0.5, (150, 50)))
    frame.iloc[0, 0] = np.nan  # so that the used rows are not numbered like the table's
    words = np.array(["card", "loan", "fee"])[topic]
    frame["text"] = [f"<i>my {word} is number {at}" for at, word in enumerate(words, 1)]
    study = densweep.analyze(frame, show=["text"], replicates=0, methods="none", use="graph")
    assert sorted(study.clusters["words"]) == ["card", "fee", "loan"]
    for cluster in study.clusters.itertuples():
        rows = [int(each) - 1 for each in cluster.examples.split(" | ")]
        assert study.labels["cluster"][rows].tolist() == [cluster.cluster] * 3
        assert cluster.example_text == " | ".join(frame["text"][rows])
    page = study.report(tmp_path / "report.html").read_text(encoding="utf-8")
    assert "&lt;i&gt;my loan is number" in page
    assert "most typical rows, with their text" in page
    assert "no proof of groups" in page
