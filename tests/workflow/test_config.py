import re

import pytest
from running import ROOT, snakemake

from densweep import InputError
from densweep.pipeline.config import Config, LessonEntry, TableEntry
from densweep.study.options.parsing import checked

FILE = str(ROOT / "pyproject.toml")


def table(**keys):
    return {"tables": {"t": {"path": FILE} | keys}}


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"lesson": {"min_pt": [3]}}, "lesson: there is no key 'min_pt'; did you mean 'min_pts'?"),
        (
            {"lesson": {"eps": [1, -0.5]}},
            "lesson.eps: eps must be a positive, finite number, not -0.5",
        ),
        (table(path="absent.csv"), "tables.t.path: there is no file absent.csv"),
    ],
)
def test_a_bad_config_stops_the_workflow_with_one_line(tmp_path, config, message):
    result = snakemake(tmp_path, config, check=False)
    assert result.returncode == 2
    assert (result.stdout + result.stderr).strip() == f"densweep: in the configuration, {message}"
    assert not (tmp_path / "results").exists()


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"table": {}}, "no key 'table'; did you mean 'tables'"),
        ({"lesson": {"eps": []}}, "needs at least one value"),
        ({"lesson": {"eps": ["wide"]}}, "lesson.eps: should be a valid number.*'wide'"),
        ({"lesson": {"min_pts": [2.5]}}, "lesson.min_pts: should be a valid integer"),
        ({"lesson": {"min_pts": [True]}}, "true and false have no meaning"),
        ({"lesson": {"candidates": 3}}, "candidates: should be greater than or equal to 20"),
        ({"lesson": {"focus": {"eps": -1}}}, "lesson.focus.eps: eps must be a positive"),
        ({"tables": {"t": "data.csv"}}, "tables.t: expected keys with values"),
        ({"tables": {"t": {}}}, "tables.t.path: this key is required"),
        ({"tables": {"lesson": {"path": FILE}}}, "cannot name a table"),
        ({"tables": {"../up": {"path": FILE}}}, "cannot name a table"),
        ({"tables": {"a": {"path": FILE}, "A": {"path": FILE}}}, "would share the folder"),
        (table(metric="euclidian"), "unknown metric"),
        (table(metric="minkowski", p=0.5), "p of at least 1"),
        (table(p=3), "`p` belongs to the minkowski metric"),
        (table(encoding="klingon"), "no encoding 'klingon'"),
        (table(replicates=100_000), "replicates: should be less than or equal to 10000"),
        (
            table(eps=list(range(1, 100)), min_pts=list(range(1, 30))),
            "2,871 cells, but the limit is 1,000",
        ),
        (table(focus="0.3"), "expected eps and MinPts"),
    ],
)
def test_each_mistake_is_named(config, message):
    with pytest.raises(InputError, match=message):
        checked(Config, config)


def test_numbers_are_normalised_before_they_become_paths():
    lesson = checked(
        Config, {"lesson": {"eps": [1, 1.0, "1e-3"], "min_pts": "5, 3", "seed": "4"}}
    ).lesson
    assert (list(map(str, lesson.eps)), lesson.min_pts, lesson.seed) == (
        ["0.001", "1.0"],
        (3, 5),
        4,
    )


def test_the_config_readme_lists_exactly_the_keys():
    listed = re.findall(r"^\| `(\w+)` \|", (ROOT / "config/README.md").read_text(), re.MULTILINE)
    assert set(listed) == {*LessonEntry.model_fields, *TableEntry.model_fields}
