"""Every use of what Snakemake does not document.

pyproject.toml caps Snakemake at the last release that tests/workflow/test_internals.py has passed.
"""

import re
import sys
from argparse import ArgumentParser, Namespace
from base64 import urlsafe_b64decode
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

RECORDS = ".snakemake"
_NAMING_RESOURCES = ("slurm_account", "slurm_partition", "slurm_cluster", "qos", "constraint")
_refusals: dict[object, str | None] = {}  # why each failed job's last attempt was not submitted


def parse_command_line(options: Sequence[str]) -> tuple[ArgumentParser, Namespace]:
    from snakemake.cli import parse_args

    return parse_args(list(options))


def run_command_line(parser: ArgumentParser, arguments: Namespace) -> bool:
    from snakemake.cli import args_to_api

    return args_to_api(arguments, parser)


def has_config_file(workflow: Any) -> bool:
    return bool(workflow.config_settings.configfiles)


def module_prefix(workflow: Any) -> str:
    """What the `prefix` of the module that is being read puts before each output."""
    return workflow.modifier.path_modifier.replace_prefix("{study}").removesuffix("{study}")


def is_planning(workflow: Any) -> bool:
    """Whether this is the Snakemake that the user started, and not one on a cluster's node."""
    return workflow.is_main_process


def runs_jobs_here(workflow: Any) -> bool:
    return workflow.is_main_process and not workflow.non_local_exec_or_dryrun


def failed_logs(workflow: Any) -> list[Path]:
    started = [job for job in workflow.scheduler.failed if not _refusals.get(job)]
    return [Path(log) for job in started for log in job.log]


def refusals(workflow: Any) -> list[str]:
    """What the cluster said of each job that it would not take."""
    return [said for job in workflow.scheduler.failed if (said := _refusals.get(job))]


def note_refusals() -> None:
    """Snakemake drops the message with which a group fails.

    The SLURM plugin also reads `job.rule.name` before it reports a bad account. A group has no
    rule, so the report is lost in a thread, and the run waits for ever.
    """
    from snakemake.jobs import GroupJob
    from snakemake_interface_executor_plugins.executors.remote import RemoteExecutor

    report = RemoteExecutor.report_job_error

    def noting(self: Any, job_info: Any, msg: str | None = None, **details: Any) -> None:
        _refusals[job_info.job] = None if job_info.external_jobid else msg
        report(self, job_info, msg, **details)

    RemoteExecutor.report_job_error = noting
    GroupJob.rule = property(lambda group: group)


def keep_names_as_typed(workflow: Any) -> None:
    """Snakemake reads the account 0123 as a number, and sums it over the jobs of a group."""
    for name in _NAMING_RESOURCES:
        digits = re.findall(rf"\b{name}=(\d+)(?!\S)", " ".join(sys.argv))
        typed = {str(int(each)): each for each in digits}
        for rule in workflow.rules:
            given = str(rule.resources.get(name).raw)
            if re.fullmatch(r"\d[\d.e_-]*", given):  # 2024-1 would be subtracted
                rule.resources[name] = typed.get(given, given)


def force(workflow: Any, files: Iterable[str]) -> None:
    workflow.dag.forcefiles.update(files)


def forget_groups(workflow: Any) -> None:
    """Snakemake caches groups across checkpoints with stale lists of jobs, and then loses some."""
    workflow.dag.group_job_factory.cache = _Forgetful()


def unfinished_files(records: Path) -> list[str]:
    """The outputs of jobs that began and did not succeed.

    Snakemake overlooks two kinds, and would keep what an earlier run built on them: files marked
    as incomplete that only a checkpoint brings into its plan, and intermediate files that it
    removed when their job failed.
    """
    missing = [name for name in _record_names(records / "metadata") if not Path(name).exists()]
    return [*_record_names(records / "incomplete"), *missing]


def _record_names(folder: Path) -> Iterator[str]:
    """A record is named after its file, in Base64. A long name is split into folders after @."""
    for path in folder.rglob("[!@.]*"):
        pieces = path.relative_to(folder).parts
        yield urlsafe_b64decode("".join(piece.removeprefix("@") for piece in pieces)).decode()


class _Forgetful(dict):
    def __setitem__(self, key: object, value: object) -> None:
        pass
