"""`densweep run` and `densweep predict`, from a file as people save it to labelled rows."""

import csv
import shutil

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from running import densweep, shops, summary, written_at
from sklearn.metrics import adjusted_rand_score

from densweep import analyze
from densweep.study.layout import existing_results

FILE, OUT = "mağaza {2027} $list.csv", "öut put"
QUICK = ["--eps", "0.3", "--min-pts", "5", "--replicates", "0", "--methods", "none"]
TABLE = shops().rename(columns={"visits": "<b>visits $a$"}).assign(cluster="=1+1")
TABLE.loc[[3, 7], "spend"] = np.nan


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cli")
    TABLE.to_csv(folder / FILE, index=False, sep=";", decimal=",", encoding="utf-8-sig")
    (folder / "printed.txt").write_text(densweep(folder, "run", FILE, "-o", OUT).stdout)
    return folder


@pytest.fixture
def folder(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "copy")


def refusal(folder, *arguments):
    result = densweep(folder, *arguments, check=False)
    assert (result.returncode, result.stderr.count("\n")) == (2, 1), result.stderr
    return result.stderr


def test_with_no_option_the_real_groups_are_found(finished):
    found, rows = summary(finished / OUT), pd.read_parquet(finished / OUT / "labels.parquet")
    assert (found["verdict"], found["recommended"]["clusters"]) == ("clusters", 3)
    assert adjusted_rand_score(rows.dropna()["kind"], rows.dropna()["cluster"]) > 0.9
    assert found["columns"]["used"] == ["spend", "<b>visits $a$"]
    assert set(found["columns"]["left_out"]) == {"shop id", "year", "kind", "cluster"}
    assert min(found["stability"]["clusters"]) > 0.9


def test_the_grid_holds_the_recommendation(finished):
    best = summary(finished / OUT)["recommended"]
    cell = np.load(finished / OUT / f"cells/real/eps_{best['eps']}/min_pts_{best['min_pts']}.npy")
    assert_array_equal(pd.read_csv(finished / OUT / "labels.csv")["cluster"].dropna(), cell)
    sweep = pd.read_csv(finished / OUT / "sweep.csv").set_index(["variant", "eps", "min_pts"])
    assert sweep.loc["real", best["eps"], best["min_pts"]]["noise"] == best["noise"]


def test_the_terminal_gets_a_few_lines(finished):
    lines = (finished / "printed.txt").read_text().splitlines()
    assert [line.split()[0] for line in lines] == [
        "The",
        "Answer:",
        "Runners-up:",
        "Recommended:",
        "Rows",
        "Clustered",
        "Unusual:",
        "Warning:",
        "Warning:",
        "Rows:",
        "Report:",
    ]
    assert "settings tried" in lines[3]
    assert "without 'year'" in lines[7]


def test_every_row_keeps_its_place_and_its_values(finished):
    rows = pd.read_parquet(finished / OUT / "labels.parquet")
    pd.testing.assert_frame_equal(
        rows.iloc[:, :6], TABLE.rename(columns={"cluster": "input_cluster"})
    )
    assert rows.index[rows["role"] == "excluded"].tolist() == [3, 7]
    assert rows.index[rows["cluster"].isna()].tolist() == [3, 7]
    assert summary(finished / OUT)["rows"] == {"read": 300, "used": 298, "excluded": 2}
    assert rows["steadiness"].dropna().between(0, 1).all()


def test_text_stays_text(finished):
    with (finished / OUT / "labels.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert [row["shop id"] for row in rows] == TABLE["shop id"].tolist()
    assert rows[0]["input_cluster"] == "'=1+1"
    assert "<b>visits" not in (finished / OUT / "report.html").read_text()


def test_each_cluster_is_explained_in_its_own_units(finished):
    clusters = pd.read_csv(finished / OUT / "clusters.csv").set_index("typical_kind")
    assert clusters.loc[["kiosk", "market", "mall"], "typical_spend"].tolist() == pytest.approx(
        [20, 60, 90], abs=2
    )
    assert (clusters["rule_accuracy"] > 0.95).all()
    assert "kind is mall" in clusters.loc["mall", "traits"]


def test_predict_takes_columns_in_any_order_and_another_format(folder):
    TABLE.iloc[:, ::-1].to_excel(folder / "new.xlsx", index=False)
    densweep(folder, "predict", OUT, "new.xlsx", "-o", "new.csv")
    new, own = pd.read_csv(folder / "new.csv"), pd.read_csv(folder / OUT / "labels.csv")
    pd.testing.assert_frame_equal(new[["cluster", "role"]], own[["cluster", "role"]])


def test_predict_refuses_what_it_cannot_do(folder):
    TABLE.drop(columns="spend").to_csv(folder / "new.csv", index=False)
    assert "no column 'spend'" in refusal(folder, "predict", OUT, "new.csv", "-o", "x.csv")
    assert "is the input" in refusal(folder, "predict", OUT, FILE, "-o", FILE)
    assert "file of the study" in refusal(folder, "predict", OUT, FILE, "-o", f"{OUT}/labels.csv")
    assert "no finished study" in refusal(folder, "predict", ".", FILE, "-o", "x.csv")
    (folder / OUT / "model.npz").write_text("cut short")
    assert "damaged" in refusal(folder, "predict", OUT, FILE, "-o", "x.csv")
    assert not (folder / "x.csv").exists()


def test_predict_overwrites_only_its_own_output_unless_told_to(folder):
    TABLE.to_csv(folder / "new.csv", index=False)
    training, predict = (folder / FILE).read_bytes(), ["predict", OUT, "new.csv", "-o"]
    assert "add --overwrite" in refusal(folder, *predict, FILE)
    assert (folder / FILE).read_bytes() == training
    densweep(folder, *predict, "x.csv")
    densweep(folder, *predict, "x.csv")
    with (folder / "x.csv").open("a") as edited:
        edited.write("my note")
    assert "not as predict left it" in refusal(folder, *predict, "x.csv")
    densweep(folder, *predict, "x.csv", "--overwrite")
    assert "my note" not in (folder / "x.csv").read_text()


def test_analyze_saves_the_commands_bytes(finished, tmp_path):
    saved = analyze(finished / FILE).save(tmp_path / "saved")
    ours, theirs = (
        {path.relative_to(each): path.read_bytes() for path in existing_results(each)}
        for each in (saved, finished / OUT)
    )
    assert ours.keys() == theirs.keys()
    assert [name for name in ours if ours[name] != theirs[name]] == []


def test_the_command_does_not_trust_a_study_that_was_saved_over_its_own(folder, finished):
    analyze(shops(60), methods="none", replicates=0).save(folder / OUT)
    assert "rule read_table" in densweep(folder, "run", FILE, "-o", OUT, "--", "-n").stdout


def test_a_repeat_redoes_nothing(finished):
    before = written_at(finished / OUT, "*.*")
    assert (
        densweep(finished, "run", FILE, "-o", OUT).stdout == (finished / "printed.txt").read_text()
    )
    assert written_at(finished / OUT, "*.*") == before


def test_a_changed_file_with_its_old_date_gives_fresh_results(folder, finished):
    lump = np.random.default_rng(0).multivariate_normal([0, 0], [[1, 0.8], [0.8, 1]], 200)
    pd.DataFrame(lump, columns=["a", "b"]).to_csv(folder / FILE, index=False)
    shutil.copystat(finished / FILE, folder / FILE)
    printed = densweep(folder, "run", FILE, "-o", OUT, "--replicates", "19").stdout
    found, rows = summary(folder / OUT), pd.read_csv(folder / OUT / "labels.csv")
    assert printed.startswith("No clusters")
    assert (found["verdict"], found["recommended"], found["dependence"]["p_value"]) == (
        "no clusters",
        None,
        0.05,
    )
    assert (rows["cluster"] == 0).all()
    assert rows["role"].isna().all()
    assert {len(np.load(cell)) for cell in (folder / OUT).glob("cells/*/*/*")} == {200}
    assert "200 in segments" in densweep(folder, "predict", OUT, FILE, "-o", "x.csv").stdout
    assert pd.read_csv(folder / "x.csv")["segment"].equals(rows["segment"])


def test_a_named_column_is_kept_with_a_warning(folder):
    printed = densweep(folder, "run", FILE, "-o", OUT, "--columns", "spend,year", *QUICK).stdout
    assert summary(folder / OUT)["columns"]["used"] == ["spend", "year"]
    assert "rest on 'year'" in printed
    assert not (folder / OUT / "figures/tests.png").exists()


def test_no_file_of_the_users_is_overwritten(folder):
    (folder / "report.html").write_text("mine")
    assert "report.html was not written" in refusal(folder, "run", FILE, "-o", ".")
    assert "its own input" in refusal(folder, "run", f"{OUT}/labels.csv", "-o", OUT)
    (folder / OUT / "labels.csv").write_text("my notes")
    assert "labels.csv has been changed" in refusal(folder, "run", FILE, "-o", OUT, *QUICK)
    assert (folder / "report.html").read_text() == "mine"
    assert (folder / OUT / "labels.csv").read_text() == "my notes"


def test_bad_input_gets_one_line_and_leaves_earlier_results(folder):
    before = written_at(folder / OUT, "*.*")
    assert "no file absent.csv" in refusal(folder, "run", "absent.csv", "-o", OUT)
    assert "--eps: eps must be a positive" in refusal(folder, "run", FILE, "-o", OUT, "--eps=-1")
    assert "did you mean 'spend'" in refusal(folder, "run", FILE, "-o", OUT, "--columns", "spent")
    assert written_at(folder / OUT, "*.*") == before


def test_options_after_two_dashes_go_to_snakemake(folder):
    assert (
        "rule cell" in densweep(folder, "run", FILE, "-o", "new", *QUICK, "--", "-n", "-F").stdout
    )
    failed = densweep(folder, "run", FILE, "-o", "new", "--", "--no-such-option", check=False)
    assert (failed.returncode, "--no-such-option" in failed.stderr) == (1, True)


def test_paths_in_snakemakes_options_start_where_the_user_stands(folder):
    (folder / "mine").mkdir()
    (folder / "mine/config.yaml").write_text("set-threads: {cell: 1}")
    passed = ["run", FILE, "-o", OUT, "--", "--report", "r.html", "--workflow-profile"]
    assert str(folder / "mine") in densweep(folder, *passed, "mine").stdout
    assert (folder / "r.html").exists()
    assert "no workflow profile slurn" in refusal(folder, *passed, "slurn")
