"""Studies with groups, times and weights, and of places."""

import json

import numpy as np
import pandas as pd
import pytest
from running import shops
from scipy.spatial.distance import cdist
from sklearn.cluster import DBSCAN
from sklearn.metrics import adjusted_rand_score

from densweep import InputError, analyze, load
from densweep.study.events.repeats import repeat_rows

QUICK = {"methods": "none", "replicates": 0}
CONTEXT = {"by": "van", "time": "at", "window": "30min", "weight": "parcels"}


def deliveries(rows=400, seed=0):
    rng = np.random.default_rng(seed)
    minutes = pd.to_timedelta(rng.integers(0, 300, rows), "min")
    return pd.DataFrame(
        {
            "van": rng.choice(["007", "7", "b"], rows),
            "at": pd.Timestamp("2026-03-29", tz="Europe/Oslo") + minutes,  # the clocks change
            "parcels": rng.integers(1, 4, rows),
            "a": rng.normal(size=rows),
            "b": rng.normal(size=rows),
        }
    )


def study_of(frame, **options):
    return analyze(frame, eps=0.5, min_pts=6, scale="none", **options)


def oracle_labels(frame, by=None, time=None, window=None, weight=None):
    distances = cdist(frame[["a", "b"]], frame[["a", "b"]])
    if by:
        distances[frame[by].to_numpy()[:, None] != frame[by].to_numpy()] = 1e9
    if time:
        minutes = (frame[time] - frame[time].min()).dt.total_seconds().to_numpy() / 60
        distances[abs(minutes[:, None] - minutes) > 30] = 1e9
    dbscan = DBSCAN(0.5, min_samples=6, metric="precomputed")
    return dbscan.fit_predict(distances, sample_weight=frame[weight] if weight else None)


@pytest.fixture(scope="module")
def study():
    return study_of(deliveries(), **CONTEXT)


@pytest.mark.parametrize("keys", [["by"], ["time", "window"], ["by", "weight"], list(CONTEXT)])
def test_labels_are_the_oracles_and_predict_gives_them_back(keys):
    frame, options = deliveries(), {key: CONTEXT[key] for key in keys}
    found = study_of(frame, columns=["a", "b"], **options, **QUICK)
    assert found.labels["cluster"].tolist() == oracle_labels(frame, **options).tolist()
    kept = ["cluster", "role", "segment"]
    new = frame.drop(columns="parcels")[::-1]
    pd.testing.assert_frame_equal(found.predict(new)[kept], found.labels[kept][::-1])


def test_the_study_says_what_it_did_and_could_not_do(study):
    summary = study.summary
    assert summary["columns"]["used"] == ["a", "b"]
    assert "weight" in summary["columns"]["left_out"]["parcels"]
    assert summary["verdict"] is summary["comparison"] is None
    assert "no groups or times" in summary["separation"]["reason"]
    assert "no groups or times" in summary["dependence"]["reason"]
    assert "only DBSCAN" in summary["answer"]["why"]
    rows = deliveries().join(study.labels).query("cluster >= 0").groupby("cluster")
    assert study.clusters["size"].tolist() == rows["parcels"].sum().tolist()
    assert study.clusters["group_van"].tolist() == rows["van"].first().tolist()
    assert study.clusters["last_time"].tolist() == rows["at"].max().tolist()


def test_a_saved_study_labels_a_file_in_another_time_zone(study, tmp_path):
    folder = study.save(tmp_path / "out")
    assert not (folder / "clusters.geojson").exists()
    new = deliveries().assign(at=lambda frame: frame["at"].dt.tz_convert("Asia/Tokyo"))
    new.loc[0, "at"], new.loc[1, "van"] = None, "unknown"
    new.to_csv(tmp_path / "new.csv", index=False)
    labels = load(folder).predict(tmp_path / "new.csv")
    assert labels["role"][:2].tolist() == ["excluded", "noise"]
    assert labels["cluster"][2:].equals(study.labels["cluster"][2:])


@pytest.mark.parametrize("options", [{}, {"time": "at", "window": "30min"}])
def test_a_segment_keeps_to_its_group(options):
    frame = deliveries(900)
    frame.loc[:2, "van"] = "too few"
    rows = frame.join(study_of(frame, by="van", exclude="parcels", **options, **QUICK).labels)
    assert (rows["segment"] < 0).tolist() == (rows["van"] == "too few").tolist()
    assert (rows.groupby("segment")["van"].nunique() == 1).all()


def test_rows_without_a_context_or_a_weight_are_as_if_absent():
    frame = deliveries()
    frame.loc[0, "van"], frame.loc[1, "at"], frame.loc[2, "parcels"] = None, None, 0
    frame.loc[:2, "a"] = 6  # would change the scale
    found, without = (analyze(rows, **CONTEXT, **QUICK) for rows in (frame, frame[3:]))
    assert set(found.labels["role"][:3]) == {"excluded"}
    assert found.labels["outlier_score"][3:].equals(without.labels["outlier_score"])
    assert found.labels["cluster"][3:].equals(without.labels["cluster"])
    missing, weightless = found.summary["warnings"][-2:]
    assert "kept 2 of" in missing
    assert "weight of 0 kept 1" in weightless


def test_whole_weights_give_the_study_of_the_repeated_rows():
    frame = shops(150)[["spend", "visits"]]
    counts = np.random.default_rng(0).integers(1, 4, 150) + 3 * (frame["spend"] > 80)
    weighted = analyze(frame.assign(n=counts), weight="n", replicates=19)
    repeated = analyze(frame.loc[frame.index.repeat(counts)], methods="none", replicates=19)
    assert weighted.summary["verdict"] == "clusters"
    for key in "grid", "separation", "dependence", "shown":
        assert weighted.summary[key] == repeated.summary[key]
    assert weighted.labels["cluster"].repeat(counts).equals(repeated.labels["cluster"])
    pd.testing.assert_frame_equal(weighted.clusters.drop(columns="rows"), repeated.clusters)


@pytest.mark.parametrize("unit", [0.37, 1e6])
def test_weights_that_cannot_be_repeated_still_find_the_groups(unit):
    frame = shops().assign(n=unit * np.random.default_rng(0).integers(1, 9, 300))
    found = analyze(frame, columns=["spend", "visits"], weight="n", replicates=0)
    assert adjusted_rand_score(frame["kind"], found.labels["cluster"]) > 0.9
    assert found.summary["recommended"]["noise"] == found.summary["answer"]["noise"]
    sums = frame["n"].groupby(found.labels["cluster"]).sum().drop(-1, errors="ignore")
    np.testing.assert_allclose(found.clusters["size"], sums)


def test_a_sample_gives_each_row_its_due():
    weights = np.random.default_rng(0).exponential(5000, 300)
    rows, unit = repeat_rows(weights)
    assert abs(np.bincount(rows, minlength=300) - weights / unit).max() <= 1


def test_groups_that_hide_each_other_get_a_setting():
    rng = np.random.default_rng(0)
    blob = np.arange(3600) // 30
    centers = rng.uniform(0, 30, (40, 2)).repeat(3, axis=0) + np.tile(
        [[0, 0], [9, 0], [0, 9]], (40, 1)
    )
    frame = pd.DataFrame(centers[blob] + rng.normal(0, 0.6, (3600, 2)), columns=["a", "b"])
    found = analyze(frame.assign(shop=blob // 3), by="shop", **QUICK)
    assert adjusted_rand_score(blob, found.labels["cluster"]) > 0.99


def test_groups_without_structure_stay_whole():
    frame = pd.DataFrame(np.random.default_rng(0).random((2000, 2)), columns=["a", "b"])
    found = analyze(frame.assign(shop=np.arange(2000) % 4), by="shop", **QUICK)
    assert found.clusters["size"].tolist() == [500] * 4


def test_a_setting_without_clusters_is_still_a_study(tmp_path):
    frame = deliveries(40).rename(columns={"a": "lat", "b": "lon"})
    folder = analyze(frame, eps="1m", min_pts=50, **CONTEXT, show="van").save(tmp_path / "out")
    assert set(load(folder).labels["role"]) == set(load(folder).predict(frame)["role"]) == {"noise"}
    assert json.loads((folder / "clusters.geojson").read_text())["features"] == []


def test_a_place_on_the_date_line_is_described_where_it_is(tmp_path):
    offsets = np.random.default_rng(0).uniform(-1e-3, 1e-3, (60, 2))
    lat, lon = (np.repeat([[-16.8, 180], [-16.9, 179.9]], 30, axis=0) + offsets).T
    names = ["<i>Pier"] * 30 + ["Farm"] * 30
    frame = pd.DataFrame({"lon": (lon + 180) % 360 - 180, "lat": lat, "stop": names})
    found = analyze(frame, focus="0.2km,3", show="stop", **QUICK)
    pier = found.clusters.iloc[0]
    assert min(abs(pier["longitude"]), abs(pier["typical_lon"])) > 179.999
    assert 100 < pier["radius_m"] < 200
    assert "eps 200 m" in repr(found)
    folder = found.save(tmp_path / "out")
    feature = json.loads((folder / "clusters.geojson").read_text())["features"][0]
    assert (feature["geometry"]["type"], feature["properties"]["name"]) == (
        "MultiPolygon",
        names[0],
    )
    page = (folder / "report.html").read_text()
    assert "Cluster 0: &lt;i&gt;Pier" in page
    assert "high lat" not in page


def test_coordinates_among_other_measurements_get_an_offer():
    frame = deliveries()[["a", "b"]].assign(c=lambda frame: frame["a"] * frame["b"])
    offer = "metric='geographic'"
    assert offer in repr(analyze(frame.set_axis(["lng", "lat", "speed"], axis=1), **QUICK))
    assert offer not in repr(analyze(frame.set_axis(["x", "y", "z"], axis=1), **QUICK))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"time": "at"}, "go together"),
        ({"time": "at", "window": "5m"}, "such as 90s"),
        ({"time": "at", "window": 5}, "needs a unit"),
        ({"time": "van", "window": "5min"}, "column 'van' is .*like 2026"),
        ({"weight": "a"}, "row 1, column 'a' .* cannot be negative"),
        ({"weight": "at"}, "must hold numbers"),
        ({"by": "vans"}, "did you mean 'van'"),
        ({"by": "van", "use": "kmeans"}, "only DBSCAN can honour `by`"),
        ({"by": "a", "columns": ["a", "b"]}, "'a' cannot be among"),
        ({"by": "van", "metric": "precomputed"}, "not precomputed"),
        ({"eps": "100m", "metric": "euclidean"}, "needs the geographic metric"),
    ],
)
def test_what_cannot_be_honoured_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        analyze(deliveries().assign(a=lambda frame: -abs(frame["a"])), **options)
