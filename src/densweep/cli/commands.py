"""densweep run, lesson and predict."""

import errno
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from densweep.cli.launch import JobError, launch
from densweep.errors import BAD_INPUT, FAILED, InputError
from densweep.pipeline.config import TableEntry
from densweep.pipeline.draft import DRAFT, Draft
from densweep.pipeline.folder import claimed
from densweep.pipeline.store import load
from densweep.report.terminal import as_options, terminal_lines
from densweep.study.layout import STEPS
from densweep.study.options.common import LessonOptions, Options
from densweep.study.options.parsing import checked
from densweep.study.options.table import READING_KEYS, TableOptions
from densweep.study.results import Summary

_KEYS = {*TableOptions.model_fields, *LessonOptions.model_fields}
_DRY_RUN = {"-n", "--dry-run", "--dryrun"}
_UNWRITABLE = {errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.EACCES}
_VALUE_NAMES = {
    "eps": "LIST",
    "min_pts": "LIST",
    "columns": "LIST",
    "exclude": "LIST",
    "methods": "LIST",
    "show": "LIST",
    "describe": "LIST",
    "missing": "LIST",
    "by": "LIST",
    "time": "COLUMN",
    "window": "DURATION",
    "weight": "COLUMN",
    "truth": "COLUMN",
    "use": "METHOD",
    "focus": "EPS,MINPTS",
}


def _option_name(key: str) -> str:
    return "--" + key.split(".")[0].replace("_", "-")


def _options_of(model: type[Options], keys: Sequence[str] = ()) -> Callable[[Any], Any]:
    """An option for each key of the configuration, which also checks its value."""

    def decorate(command: Any) -> Any:
        for key, field in reversed(model.model_fields.items()):
            if not keys or key in keys:
                default = field.default
                default = ",".join(map(str, default)) if isinstance(default, tuple) else default
                shown = (
                    f" Default: {default}." if default and isinstance(default, str | int) else ""
                )
                name, value = _option_name(key), _VALUE_NAMES.get(key, "VALUE")
                command = click.option(name, metavar=value, help=f"{field.description}{shown}")(
                    command
                )
        return command

    return decorate


_FOLDER = click.option(
    "-o",
    "--output",
    "folder",
    metavar="DIR",
    required=True,
    type=Path,
    help="The folder for the results.",
)
_PASSED_ON = click.argument("snakemake", nargs=-1, metavar="[-- SNAKEMAKE OPTIONS]")


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="densweep")
def main() -> None:
    """Find a table's groups, test whether they are real, and see which method finds them best."""


@main.command()
@click.argument("file", type=Path)
@_FOLDER
@_options_of(TableOptions)
@_PASSED_ON
def run(file: Path, folder: Path, snakemake: tuple[str, ...], **options: str | None) -> None:
    """Study one table: find its groups, label the rows and write a report."""
    with _reported():
        table = checked(TableEntry, _given(options) | {"path": _existing(file)}, _option_name)
        table.refuse_overwriting(folder)
        # Relative paths let the file and the folder move together without a rerun.
        path = os.path.relpath(table.path.resolve(), (folder / STEPS).resolve())
        entry = _given(options) | {"path": path, "folder": str(DRAFT)}
        _study({"lesson": {"enabled": False}, "tables": {"table": entry}}, folder, snakemake)


@main.command()
@_FOLDER
@_options_of(LessonOptions)
@_PASSED_ON
def lesson(folder: Path, snakemake: tuple[str, ...], **options: str | None) -> None:
    """Reproduce the lesson."""
    with _reported():
        checked(LessonOptions, _given(options), _option_name)
        entry = _given(options) | {"enabled": True, "folder": str(DRAFT)}
        _study({"lesson": entry}, folder, snakemake)


@main.command()
@click.argument("folder", metavar="DIR", type=Path)
@click.argument("file", type=Path)
@click.option(
    "-o", "--output", metavar="FILE", required=True, type=Path, help="A .csv or .parquet file."
)
@click.option("--overwrite", is_flag=True, help="Replace the output, whoever wrote it.")
@_options_of(TableOptions, READING_KEYS)
def predict(folder: Path, file: Path, output: Path, overwrite: bool, **options: str | None) -> None:
    """Label new rows with the clusters of a finished study."""
    from densweep.cli.predict import predict_file

    with _reported():
        table = checked(TableOptions, _given(options) | {"metric": "jaccard"}, _option_name)
        reading = table.model_dump(include=set(_given(options)))
        click.echo(predict_file(folder, _existing(file), output, reading, overwrite))


def _existing(file: Path) -> Path:
    if not (file := file.expanduser()).exists():
        raise InputError(f"there is no file {file}")
    return file


def _given(options: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in options.items() if value is not None}


def _study(config: dict[str, Any], folder: Path, options: Sequence[str]) -> None:
    if options and not options[0].startswith("-"):
        raise InputError(
            f"unexpected argument {options[0]!r}; separate a list's values with commas"
        )
    with _writing_to(folder), claimed(folder) as lock, Draft(folder) as draft:
        printed = launch(config, folder, options, lock)
        if is_new := draft.is_newly_complete():
            draft.publish()
        is_published = draft.is_published()
    is_repeat = "Nothing to be done" in printed and not _DRY_RUN.intersection(options)
    if is_new or (is_published and (is_repeat or not options)):
        _print_findings(folder)
    else:
        click.echo(printed, nl=False)
        if not is_published:
            click.echo(f"The study is unfinished, and waits in {draft.path}", err=True)


def _print_findings(folder: Path) -> None:
    summary = load(Summary, folder / "summary.json")
    for line in terminal_lines(summary):
        click.echo(line)
    click.echo(f"Rows: {folder / 'labels.csv'}\nReport: {folder / 'report.html'}")


@contextmanager
def _writing_to(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in _UNWRITABLE:
            raise OSError(f"cannot write to {folder}: {error.strerror}") from None
        raise


@contextmanager
def _reported() -> Iterator[None]:
    """Exit with status 2 on bad input, and with 1 on any other failure."""
    try:
        yield
    except InputError as error:
        click.echo(BAD_INPUT + as_options(str(error), _KEYS), err=True)
        sys.exit(2)
    except (JobError, OSError) as error:
        click.echo(f"{FAILED}{error}", err=True)
        sys.exit(1)
    except KeyboardInterrupt:
        click.echo("Interrupted. Run the same command to go on.", err=True)
        sys.exit(130)
