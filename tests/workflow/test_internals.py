"""What densweep assumes of Snakemake beyond its manual. Run these before raising its cap."""

import json
import re
import subprocess
import sys

from running import ROOT

from densweep.pipeline import snakemake_internals as internals

SNAKEFILE = """
import json
from pathlib import Path
from densweep.pipeline import snakemake_internals as internals

def note(name, value):
    Path(f"{name}.json").write_text(json.dumps(value, default=str))

def planning(wildcards):
    assert isinstance(workflow.dag.group_job_factory.cache, dict)
    internals.forget_groups(workflow)
    internals.force(workflow, ["old.txt"])
    asked = internals.has_config_file, internals.is_planning, internals.runs_jobs_here
    note("planning", [ask(workflow) for ask in asked])
    return "old.txt"

rule failing:
    input: planning
    output: "never.txt"
    log: "failing.log"
    shell: "false"

rule old:
    output: "old.txt"
    shell: "echo new > {output}"

onerror:
    note("failed", internals.failed_logs(workflow))
"""


def run(folder, *options):
    (folder / "Snakefile").write_text(SNAKEFILE)
    program = (
        "import sys; from densweep.pipeline.snakemake_internals import *;"
        "sys.exit(not run_command_line(*parse_command_line(sys.argv[1:])))"
    )
    return subprocess.run([sys.executable, "-c", program, "-j1", *options], cwd=folder).returncode


def noted(folder, name):
    return json.loads((folder / f"{name}.json").read_text())


def test_the_plan_the_failed_jobs_and_the_records_are_where_we_look(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "old.txt").write_text("old\n")
    assert run(tmp_path) == 1
    assert noted(tmp_path, "planning") == [False, True, True]
    assert noted(tmp_path, "failed") == ["failing.log"]
    assert (tmp_path / "old.txt").read_text() == "new\n"
    (tmp_path / "old.txt").unlink()
    assert "old.txt" in internals.unfinished_files(tmp_path / internals.RECORDS)

    (tmp_path / "given.json").write_text("{}")
    assert run(tmp_path, "--dry-run", "--configfile", "given.json") == 0
    assert noted(tmp_path, "planning") == [True, True, False]


def test_no_other_file_reaches_into_snakemake():
    reaching = re.compile(
        r"(from|import) snakemake\b|\bworkflow\.(?!(current_)?basedir|rst)[a-z_]+"
    )
    files = [*ROOT.glob("src/**/*.py"), *ROOT.glob("workflow/**/*.smk"), ROOT / "Snakefile"]
    found = [path.name for path in files if reaching.search(path.read_text())]
    assert found == ["snakemake_internals.py"]
