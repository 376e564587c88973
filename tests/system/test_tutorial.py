"""The tutorial's examples run in order, and print what it says."""

import os
import re
import subprocess
import sys
from pathlib import Path

from running import ROOT

BLOCKS = re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.DOTALL)


def test_the_tutorial(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    namespace = {}
    assert [kind for kind, _ in BLOCKS].count("text") == 5
    for kind, block in BLOCKS:
        if kind == "python":
            exec(block, namespace)
        elif kind == "sh":
            subprocess.run(["sh", "-ec", block], check=True)
        else:
            assert capfd.readouterr().out.split() == block.split()
