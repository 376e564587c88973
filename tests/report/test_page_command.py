"""The command in the page asks for the same study again."""

import shlex
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from densweep.cli import commands as cli
from densweep.pipeline.config import LessonEntry, TableEntry
from densweep.report.page.command import commands
from densweep.study.options.table import TableOptions

NAME = "-mağaza's $HOME `list`.csv"
TABLES = [
    {},
    {"columns": ["a,b", 'say "x"', "-c", "two\nlines"], "exclude": ["$d"], "show": ["shop id"]},
    {"eps": [1e-5, 2], "min_pts": [5], "focus": [0.5, 4], "seed": 3, "replicates": 0, "k": 2},
    {"metric": "minkowski", "p": float("inf"), "scale": "robust", "transform": "log1p"},
    {"delimiter": "tab", "decimal": ",", "header": False, "skip_rows": 2, "encoding": "cp1254"},
    {"metric": "jaccard", "baskets": True, "sheet": "2027", "truth": "kind"},
    {"methods": ["pam", "agnes"], "describe": [], "missing": ["-999", "<LOD"]},
    {"methods": {"pam": {"k": 3}, "agnes": {"linkage": "single"}}},
]


@pytest.fixture
def asked_for(tmp_path, monkeypatch):
    """Gives the configuration that a command line would launch."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / NAME).touch()
    launched = []
    monkeypatch.setattr(cli, "_study", lambda config, *_: launched.append(config))

    def run(line):
        result = CliRunner().invoke(cli.main, shlex.split(line)[1:])
        assert result.exit_code == 0, result.output
        config = launched.pop()
        if "tables" in config:
            return TableEntry(**config["tables"]["table"] | {"path": NAME}).recorded()
        return LessonEntry(**config["lesson"]).recorded()

    return run


@pytest.mark.parametrize("options", TABLES)
def test_every_option_of_a_table_survives(asked_for, options):
    study = TableEntry(path=NAME, **options)
    lines = commands(study.recorded())
    assert asked_for(lines.repeat) == study.recorded()
    elsewhere = study.recorded() | {"focus": {"eps": 1e-05, "min_pts": 7}}
    assert asked_for("1e-05,7".join(lines.relabel)) == elsewhere


def test_the_lesson_names_only_what_differs_from_its_defaults(asked_for):
    assert (
        commands(LessonEntry(folder="anywhere").recorded()).repeat == "densweep lesson -o repeated"
    )
    study = LessonEntry(seed=0, candidates=300, eps=[1], focus={"eps": 2})
    assert asked_for(commands(study.recorded()).repeat) == study.recorded()


@pytest.mark.parametrize("options", TABLES)
def test_a_table_in_memory_gets_a_python_call(options):
    recorded = TableOptions(**options).recorded()
    lines = commands(recorded | {"path": None})
    names = {
        "table": None,
        "densweep": SimpleNamespace(analyze=lambda _, **given: TableOptions(**given)),
    }
    assert eval(lines.repeat, names).recorded() == recorded
    assert eval("2,7".join(lines.relabel), names).setting_in_focus == {"eps": 2, "min_pts": 7}
