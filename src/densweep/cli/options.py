"""Snakemake's settings for one study. It works in `steps`, but paths mean what the user meant."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from densweep.cli.launch import CONFIG, snakefile
from densweep.engine.workers import available_threads
from densweep.errors import InputError
from densweep.pipeline.draft import DRAFT
from densweep.pipeline.snakemake_internals import parse_command_line
from densweep.study.layout import STEPS

_PATHS_AS_TEXT = ("shadow_prefix", "conda_prefix", "apptainer_prefix", "jobscript")
_TARGETS = ("targets", "forcerun", "until", "omit_from", "prioritize", "cleanup_metadata")


def parsed(options: Sequence[str], folder: Path) -> tuple[ArgumentParser, Namespace]:
    """The command holds the folder's lock, so Snakemake needs none."""
    entry = str(snakefile().parent / "workflow" / "command.smk")
    ours = ["--snakefile", entry, "--scheduler", "greedy", "--nolock", "--rerun-incomplete"]
    parser, given = parse_command_line([*ours, *_with_profile_found(options)])
    if given.directory or given.snakefile != entry:
        raise InputError("densweep sets --directory and --snakefile itself; -o names the folder")

    for name, value in vars(given).items():
        if name in _TARGETS and value:
            setattr(given, name, type(value)(_in_draft(target, folder) for target in value))
        elif (isinstance(value, Path) or name in _PATHS_AS_TEXT) and _is_set(parser, name, value):
            setattr(given, name, type(value)(Path(value).absolute()))
    given.directory = folder / STEPS
    given.configfile = [folder / STEPS / CONFIG, *(path.absolute() for path in given.configfile)]
    if given.cores is None and given.jobs is None:
        given.cores = available_threads()
    if given.executor in (None, "local"):  # the limit's timers only keep Snakemake busy
        given.max_jobs_per_timespan = None
    return parser, given


def _is_set(parser: ArgumentParser, name: str, value: object) -> bool:
    return bool(value) and str(value) != str(parser.get_default(name))


def _in_draft(target: str | Path, folder: Path) -> str:
    """A rule's name as it is, and a file of the study by the name that the rules know it by."""
    path, folder = Path(target).resolve(), folder.resolve()
    if str(target).isidentifier() or not path.is_relative_to(folder):
        return str(target)
    return str(DRAFT / path.relative_to(folder))


def _with_profile_found(options: Sequence[str]) -> list[str]:
    """Snakemake ignores a profile that it cannot find, and would run on the login node."""
    parser = ArgumentParser(add_help=False)
    parser.add_argument("--workflow-profile", default="none")
    known, others = parser.parse_known_args(options)
    if (name := known.workflow_profile) == "none":
        return list(options)
    root = snakefile().parent
    for base in Path(), Path("profiles"), root, root / "workflow" / "profiles":
        if any((path := base / name).glob("*.yaml")) or path.is_file():
            return ["--workflow-profile", str(path.absolute()), *others]
    raise InputError(f"there is no workflow profile {name}")
