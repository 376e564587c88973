"""Users' tables pass through the same rules, whatever their size and metric."""

import numpy as np
import oracle
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from running import densweep, shops, snakemake, summary
from shapes import blobs

from densweep import analyze, load

RNG = np.random.default_rng(0)
NUMBERS = pd.DataFrame(blobs(RNG, 150, 2), columns=["lat", "lon"])
LARGE = pd.DataFrame(blobs(RNG, 5000, 3), columns=list("abc"))
MIXED = shops(150).drop(columns="shop id").mask(RNG.random((150, 4)) < 0.05)
WORDS = (NUMBERS // 4).astype(int).assign(both=NUMBERS.sum(axis=1) // 6).map("level {}".format)
ANSWERS = pd.DataFrame(
    (RNG.random((4, 9)) < 0.5)[RNG.integers(0, 4, 150)] ^ (RNG.random((150, 9)) < 0.05)
)


def standardised(frame):
    return ((frame - frame.mean()) / frame.std(ddof=0)).to_numpy()


def as_baskets(frame):
    return pd.DataFrame(
        {"items": [[f"item {at}" for at in np.flatnonzero(row)] for row in frame.to_numpy()]}
    )


# name: table, options, the oracle's distances
STUDIES = {
    "large": (LARGE, {"eps": 0.11, "min_pts": [5, 20]}, oracle.distances(standardised(LARGE))),
    "minkowski": (
        NUMBERS,
        {"eps": 0.2, "p": 3},
        oracle.distances(standardised(NUMBERS), "minkowski", 3),
    ),
    "manhattan": (NUMBERS, {"eps": 1.0, "scale": "none"}, oracle.distances(NUMBERS, "manhattan")),
    "chebyshev": (NUMBERS, {"eps": 1.0, "scale": "none"}, oracle.distances(NUMBERS, "chebyshev")),
    "cosine": (NUMBERS, {"eps": 0.001}, oracle.distances(NUMBERS, "cosine")),
    "geographic": (NUMBERS[["lon", "lat"]], {"eps": 90.0}, oracle.distances(NUMBERS, "geographic")),
    "haversine": (NUMBERS / 10, {"eps": 0.1}, oracle.distances(NUMBERS / 10, "haversine")),
    "jaccard": (as_baskets(ANSWERS), {"eps": 0.2}, oracle.distances(ANSWERS, "jaccard")),
    "matching": (
        WORDS,
        {"eps": 0.1},
        oracle.distances(WORDS.apply(lambda c: pd.factorize(c)[0]), "matching"),
    ),
    "gower": (MIXED, {"eps": 0.05}, oracle.gower(MIXED)),
    "precomputed": (
        pd.DataFrame(oracle.distances(NUMBERS)),
        {"eps": 1.0},
        oracle.distances(NUMBERS),
    ),
}
FINISHED = ["large", "geographic", "jaccard", "gower", "precomputed"]  # the rest stop at sweep.csv


def options_of(name):
    own = STUDIES[name][1]
    metric = "euclidean" if name == "large" else name
    methods = "all" if name == "jaccard" else "optics,kmeans"
    usual = {"metric": metric, "methods": methods, "min_pts": 5, "replicates": 19}
    return usual | own | {"focus": [own["eps"], 5]}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder, tables = tmp_path_factory.mktemp("tables"), {}
    for name, (frame, _, _) in STUDIES.items():
        frame.rename(columns=str).to_parquet(folder / f"{name}.parquet")
        tables[name] = {"path": f"{name}.parquet"} | options_of(name)
    targets = [f"results/{name}/sweep.csv" for name in STUDIES]
    targets += [
        f"results/{name}/{file}" for name in FINISHED for file in ("report.html", "labels.csv")
    ]
    snakemake(folder, {"tables": tables}, *targets)
    return folder / "results"


@pytest.mark.parametrize("name", STUDIES)
def test_cells_and_counts_are_the_oracles(results, name):
    cells = pd.read_csv(results / name / "sweep.csv")
    assert set(cells["variant"]) == ({"real"} if name == "precomputed" else {"real", "shuffled"})
    for cell in cells.query("variant == 'real'").itertuples():
        expected = oracle.labels(STUDIES[name][2], cell.eps, cell.min_pts)
        labels = np.load(results / name / f"cells/real/eps_{cell.eps}/min_pts_{cell.min_pts}.npy")
        assert_array_equal(labels, expected)
        assert (cell.clusters, cell.noise) == (expected.max() + 1, sum(expected < 0))
        assert cell.clusters > 1


@pytest.mark.parametrize("name", FINISHED)
def test_predict_returns_the_training_rows_own_labels(results, name):
    densweep(results.parent, "predict", results / name, f"{name}.parquet", "-o", f"{name}.csv")
    again, own = (
        pd.read_csv(results.parent / f"{name}.csv"),
        pd.read_csv(results / name / "labels.csv"),
    )
    pd.testing.assert_frame_equal(again, own.drop(columns="steadiness"))


@pytest.mark.parametrize("name", FINISHED)
def test_analyze_gives_the_workflows_labels_and_summary(results, name):
    study, stored = analyze(STUDIES[name][0], **options_of(name)), load(results / name)
    pd.testing.assert_frame_equal(study.labels, stored.labels)
    pd.testing.assert_frame_equal(study.sweep, stored.sweep)
    stored.summary["configuration"]["path"] = None
    stored.summary["provenance"] |= {"input": None, "sha256": None}
    assert study.summary == stored.summary


def test_precomputed_distances_get_no_verdict_and_the_reason(results):
    found = summary(results / "precomputed")
    assert (
        found["verdict"] is found["separation"]["p_value"] is found["dependence"]["p_value"] is None
    )
    assert found["separation"]["reason"] in (results / "precomputed/report.html").read_text()


def test_the_methods_that_suit_the_metric_run_and_the_others_say_why(results):
    notes = pd.read_csv(results / "jaccard/methods.csv", index_col="method")["note"]
    assert notes.pop("graph").startswith("Skipped: is for wide tables")
    assert set(notes.dropna().index) == {"kmeans", "mixture", "birch", "denclue", "clique"}
    assert notes.dropna().str.fullmatch("Skipped: needs numeric .* the metric is jaccard").all()
    assert summary(results / "jaccard")["warnings"] == []
    assert "k-means was skipped: needs numeric" in summary(results / "gower")["warnings"][-1]
