"""What densweep assumes of Snakemake beyond its manual. Run these before raising its cap."""

import json
import re
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

from running import ROOT
from snakemake.jobs import GroupJob
from snakemake_interface_executor_plugins.executors.base import SubmittedJobInfo
from snakemake_interface_executor_plugins.executors.remote import RemoteExecutor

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
    internals.keep_names_as_typed(workflow)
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
    shell: "echo {resources.slurm_account} {resources.slurm_partition} > {output}"

onerror:
    note("failed", internals.failed_logs(workflow))
"""


def run(folder, *options):
    (folder / "Snakefile").write_text(SNAKEFILE)
    program = (
        "import sys; from densweep.pipeline.snakemake_internals import *;"
        "sys.exit(not run_command_line(*parse_command_line(sys.argv[1:])))"
    )
    names = "--default-resources", "slurm_account=0123", "slurm_partition=2024-1"
    command = [sys.executable, "-c", program, "-j1", *names, *options]
    return subprocess.run(command, cwd=folder).returncode


def noted(folder, name):
    return json.loads((folder / f"{name}.json").read_text())


def test_the_plan_the_failed_jobs_and_the_records_are_where_we_look(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "old.txt").write_text("old\n")
    assert run(tmp_path) == 1
    assert noted(tmp_path, "planning") == [False, True, True]
    assert noted(tmp_path, "failed") == ["failing.log"]
    assert (tmp_path / "old.txt").read_text() == "0123 2024-1\n"
    (tmp_path / "old.txt").unlink()
    assert "old.txt" in internals.unfinished_files(tmp_path / internals.RECORDS)

    (tmp_path / "given.json").write_text("{}")
    assert run(tmp_path, "--dry-run", "--configfile", "given.json") == 0
    assert noted(tmp_path, "planning") == [True, True, False]


def test_a_module_learns_its_prefix(tmp_path):
    (tmp_path / "inner.smk").write_text(
        "from densweep.pipeline.snakemake_internals import module_prefix\n"
        "print(repr(module_prefix(workflow)))\n"
    )
    (tmp_path / "Snakefile").write_text(
        'include: "inner.smk"\n'
        'module m:\n    snakefile: "inner.smk"\n    prefix: "below"\n'
        "use rule * from m\n"
    )
    command = [sys.executable, "-m", "snakemake", "--list-rules"]
    assert subprocess.check_output(command, cwd=tmp_path, text=True).split() == ["''", "'below/'"]


def test_a_job_that_the_cluster_refuses_is_told_from_one_that_fails_there(monkeypatch):
    assert not hasattr(GroupJob, "rule")
    monkeypatch.setattr(GroupJob, "rule", None, raising=False)  # so that both are put back
    monkeypatch.setattr(RemoteExecutor, "report_job_error", RemoteExecutor.report_job_error)
    internals.note_refusals()
    executor, refused, retried = Mock(), Mock(log=["refused.log"]), Mock(log=["retried.log"])
    for job, number in (refused, None), (retried, None), (retried, "7"):
        RemoteExecutor.report_job_error(executor, SubmittedJobInfo(job, number), "No room")
    assert executor.workflow.scheduler.error_callback.call_count == 3
    executor.workflow.scheduler.failed = {refused, retried}
    assert internals.refusals(executor.workflow) == ["No room"]
    assert internals.failed_logs(executor.workflow) == [Path("retried.log")]
    assert GroupJob.rule.fget(refused) is refused


def test_no_other_file_reaches_into_snakemake():
    reaching = re.compile(
        r"(from|import) snakemake\b|\bworkflow\.(?!(current_)?basedir|rst)[a-z_]+"
    )
    files = [*ROOT.glob("src/**/*.py"), *ROOT.glob("workflow/**/*.smk"), ROOT / "Snakefile"]
    found = [path.name for path in files if reaching.search(path.read_text())]
    assert found == ["snakemake_internals.py"]
