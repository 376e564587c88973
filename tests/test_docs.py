import re

import numpy as np
import pytest
from running import ROOT

from densweep.engine.source import coded
from densweep.methods.shared.method import Data
from densweep.methods.shared.registry import NAMES, method_named

PAGES = [
    ROOT / "README.md",
    *ROOT.glob("docs/*.md"),
    ROOT / "config/README.md",
    ROOT / "results/README.md",
]


def run_example(name):
    """The tutorial's and the install page's need whole studies, and are in tests/system."""
    (example,) = re.findall(r"```python\n(.*?)```", (ROOT / name).read_text(), re.DOTALL)
    namespace = {}
    exec(example, namespace)
    return namespace


@pytest.mark.parametrize("name", ["README.md", "docs/python.md"])
def test_the_examples_of_a_sweep_run(name):
    assert len(run_example(name)["grid"].table()) == 6


def test_the_example_of_a_study_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run_example("docs/notebook.md")["labelled"]["cluster"].max() == 2


def test_the_example_of_places_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    stays = run_example("docs/places.md")["stays"]
    assert stays["name"].tolist() == ["Mill Lane", "Dock Road", "Mill Lane"] * 2
    assert (tmp_path / "out/clusters.geojson").exists()


def test_the_example_of_the_methods_runs():
    assert run_example("docs/methods.md")["tree"].clusters == 3


def test_the_example_of_embeddings_runs():
    assert run_example("docs/embeddings.md")["found"].clusters == 12


def test_the_example_of_a_new_method_runs():
    method = run_example("docs/architecture.md")["METHOD"]
    data = Data(*coded(np.arange(6.0), "euclidean", None), ["x"])
    assert method.fit(data, k=3).labels.tolist() == [0, 0, 1, 1, 2, 2]


@pytest.mark.parametrize("name", NAMES)
def test_each_method_is_described_with_its_parameters(name):
    listed = ", ".join(f"`{parameter}`" for parameter in method_named(name).parameters)
    assert f"**`{name}`** ({listed})" in (ROOT / "docs/methods.md").read_text()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
