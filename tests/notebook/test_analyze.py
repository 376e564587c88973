"""`densweep.analyze` and `densweep.load`. tests/workflow holds their results to the command's."""

import doctest
import io
import os
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from running import densweep as command
from running import shops
from sklearn.metrics import adjusted_rand_score

import densweep
from densweep import InputError, analyze, api
from densweep.study.options.table import TableOptions

SHOPS = shops().assign(manager=lambda frame: "<i>Ms " + frame["kind"].str[::-1])
SHOPS = SHOPS.set_axis(np.arange(300)[::-1] * 7)
SHOPS.loc[21, "spend"] = np.nan
QUICK = {"methods": "none", "replicates": 0}


@pytest.fixture(scope="module")
def study():
    return analyze(SHOPS, methods=["pam"], replicates=19)


@pytest.fixture(scope="module")
def saved(study, tmp_path_factory):
    return study.save(tmp_path_factory.mktemp("saved") / "out")


def test_a_frame_with_text_gaps_and_unequal_scales_gets_its_groups(study):
    rows = SHOPS.join(study.labels).dropna(subset="cluster")
    assert study.labels.index.equals(SHOPS.index)
    assert study.labels.loc[21, "role"] == "excluded"
    assert adjusted_rand_score(rows["kind"], rows["cluster"]) > 0.95
    assert len(study.clusters) == 3
    assert study.methods["method"].tolist() == ["dbscan", "pam"]


@pytest.mark.parametrize(
    "convert",
    [
        pl.from_pandas,
        lambda frame: pa.Table.from_pandas(frame, preserve_index=False),
        lambda frame: frame[["spend", "visits"]].to_numpy(),
        lambda frame: frame[["spend", "visits"]].to_numpy().astype(">f8"),
        lambda frame: frame.set_index("shop id"),
    ],
)
def test_every_kind_of_table_gets_the_same_labels(convert):
    expected = analyze(SHOPS, **QUICK).labels.reset_index(drop=True).drop(columns="outlier_reason")
    labels = analyze(convert(SHOPS), **QUICK).labels[expected.columns]
    pd.testing.assert_frame_equal(labels.reset_index(drop=True), expected)


def test_options_may_be_any_sequence_and_are_checked():
    found = analyze(
        SHOPS, columns=SHOPS.columns[1:3], eps=np.array([0.2, 0.3]), min_pts=range(4, 6), **QUICK
    )
    assert found.summary["grid"] == {"eps": [0.2, 0.3], "min_pts": [4, 5]}
    with pytest.raises(InputError, match="no key 'exlude'; did you mean 'exclude'"):
        analyze(SHOPS, exlude="year")


def test_the_users_marks_for_missing_hold_for_new_rows_too():
    marked = SHOPS.fillna({"spend": 55.5})
    found = analyze(marked, missing=55.5, **QUICK)
    assert found.labels.loc[21, "role"] == found.predict(marked).loc[21, "role"] == "excluded"


def test_predict_gives_the_rows_their_own_labels(study):
    again = study.predict(SHOPS.iloc[::-3, ::-1])
    pd.testing.assert_frame_equal(again, study.labels.loc[again.index, again.columns])


def test_a_saved_study_loads_whole(study, saved):
    loaded = densweep.load(saved)
    assert loaded.summary == study.summary
    pd.testing.assert_frame_equal(loaded.labels, study.labels.reset_index(drop=True))
    pd.testing.assert_frame_equal(loaded.predict(SHOPS), study.predict(SHOPS))
    for name in "clusters", "sweep", "methods":
        ours, theirs = (
            getattr(each, name).to_csv(float_format="%.12g") for each in (study, loaded)
        )
        assert ours == theirs


def test_the_command_predicts_from_a_saved_study(study, saved, tmp_path):
    SHOPS.to_csv(tmp_path / "new.csv", index=False)
    command(tmp_path, "predict", saved, "new.csv", "-o", "x.csv")
    assert pd.read_csv(tmp_path / "x.csv")["role"].tolist() == study.labels["role"].tolist()


def test_saving_replaces_a_study_but_no_file_of_the_users(study, saved, tmp_path):
    folder = densweep.load(saved).save(tmp_path / "copy")
    analyze(SHOPS[:90], **QUICK).save(folder)
    assert len(densweep.load(folder).labels) == 90
    assert not (folder / "methods.csv").exists()
    (folder / "labels.csv").write_text("my notes")
    with pytest.raises(InputError, match=r"labels\.csv has been changed"):
        study.save(folder)
    with pytest.raises(InputError, match=r"must be an \.html file"):
        study.report(folder / "labels.csv")
    assert (folder / "labels.csv").read_text() == "my notes"


def test_a_later_change_to_the_frame_is_not_saved(tmp_path):
    frame = SHOPS.copy()
    found = analyze(frame, **QUICK)
    frame.loc[:, "visits"] = 0.0
    rows = pd.read_parquet(found.save(tmp_path) / "labels.parquet")
    assert rows["visits"].tolist() == SHOPS["visits"].tolist()


def test_a_folder_with_no_study_is_named(tmp_path):
    with pytest.raises(InputError, match="holds no finished study"):
        densweep.load(tmp_path)


def test_with_describe_none_no_other_columns_value_reaches_the_page(study, tmp_path):
    assert "Ms ksoik" in study.report(tmp_path / "a.html").read_text()
    page = analyze(SHOPS, describe="none", **QUICK).report(tmp_path / "b.html").read_text()
    assert "ksoik" not in page
    assert "kiosk" not in page


def test_a_notebook_shows_the_headline_the_picture_and_the_clusters(study):
    shown = study._repr_html_()
    assert repr(study).splitlines()[0] in shown
    assert "data:image/png" in shown
    assert "&lt;i&gt;Ms ksoik" in shown


def test_progress_is_shown_in_a_notebook_and_not_in_a_pipe(monkeypatch):
    monkeypatch.setattr(sys, "stderr", shown := io.StringIO())
    analyze(SHOPS, **QUICK)
    assert shown.getvalue() == ""
    monkeypatch.setitem(sys.modules, "ipykernel", None)
    analyze(SHOPS, **QUICK)
    assert "Searching" in shown.getvalue()


def test_it_starts_no_process_and_writes_no_file(tmp_path):
    program = """if True:
        import sys, densweep, running
        frame, seen = running.shops(), []
        starts = "subprocess.Popen", "os.fork", "os.posix_spawn", "os.system", "os.exec"
        sys.addaudithook(lambda event, details: event in starts and seen.append(details[:2]))
        densweep.analyze(frame, replicates=19).sweep
        sys.exit(str(seen) if seen else 0)
    """
    folders = {"PYTHONPATH": os.pathsep.join(sys.path), "TMPDIR": str(tmp_path)}
    subprocess.run(
        [sys.executable, "-c", program], cwd=tmp_path, env=os.environ | folders, check=True
    )
    assert list(tmp_path.iterdir()) == []


def test_the_docstring_names_every_option_and_its_example_runs():
    assert all(f"    {name}: " in analyze.__doc__ for name in TableOptions.model_fields)
    failed, attempted = doctest.testmod(api)
    assert (failed, attempted > 0) == (0, True)
