"""What repeats a study: a command for a file, or a Python call for a table in memory."""

import csv
import io
import json
import shlex
from typing import Any, NamedTuple

from densweep.study.options.common import LessonOptions
from densweep.study.options.table import TableOptions
from densweep.study.results import Configuration


class Commands(NamedTuple):
    repeat: str
    relabel: tuple[str, str]  # what stands before and after EPS,MINPTS


def commands(configuration: Configuration, folder: str = "repeated") -> Commands:
    """A command is quoted for a shell, and works in the folder that holds the input."""
    is_lesson, name = "candidates" in configuration, configuration.get("path")
    defaults = (LessonOptions() if is_lesson else TableOptions()).recorded()
    configuration = defaults | configuration  # an earlier release knew fewer keys
    given = {key: configuration[key] for key in defaults if configuration[key] != defaults[key]}
    unfocused = {key: value for key, value in given.items() if key not in ("focus", "use")}
    if not is_lesson and name is None:
        return Commands(_call(given) + ")", (_call(unfocused) + ', focus="', '")'))
    start = ["run", f"./{name}" if name[0] == "-" else name] if name else ["lesson"]
    return Commands(
        _line([*start, "-o", folder], given),
        (_line([*start, "-o", "relabelled"], unfocused) + " --focus ", ""),
    )


def _call(options: Configuration) -> str:
    return "densweep.analyze(table" + "".join(
        f", {key}={value!r}" for key, value in options.items()
    )


def _line(start: list[str], options: Configuration) -> str:
    pairs = [(f"--{key.replace('_', '-')}", _spelt(key, value)) for key, value in options.items()]
    return shlex.join(["densweep", *start, *(word for pair in pairs for word in pair)])


def _spelt(key: str, value: Any) -> str:
    """As the option of that key reads it."""
    if key == "focus":
        return f"{value['eps']},{value['min_pts']}"
    if key in ("methods", "describe") and not value:
        return "none"
    if isinstance(value, list):
        csv.writer(line := io.StringIO()).writerow(value)
        return line.getvalue().removesuffix("\r\n")
    if isinstance(value, str):
        return "tab" if (key, value) == ("delimiter", "\t") else value
    return json.dumps(value, ensure_ascii=False)
