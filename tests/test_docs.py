import re

import pytest
from running import ROOT

PAGES = [
    ROOT / "README.md",
    *ROOT.glob("docs/*.md"),
    ROOT / "config/README.md",
    ROOT / "results/README.md",
]


@pytest.mark.parametrize("name", ["README.md", "docs/python.md"])
def test_the_examples_run(name):
    (example,) = re.findall(r"```python\n(.*?)```", (ROOT / name).read_text(), re.DOTALL)
    namespace = {}
    exec(example, namespace)
    assert len(namespace["grid"].table()) == 6


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
