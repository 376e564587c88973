"""The command line that repeats a study, from any folder that holds its input."""

import csv
import io
import json
import shlex
from typing import Any

from densweep.study.config import Study


def commands(study: Study) -> dict[str, str]:
    """`repeat` is whole, and `relabel` wants EPS,MINPTS at its end. Both are quoted for a shell."""
    recorded = study.recorded()
    name = recorded.pop("path", None)
    start = ["lesson"] if name is None else ["run", f"./{name}" if name[0] == "-" else name]
    options = {
        f"--{key.replace('_', '-')}": _spelt(key, value)
        for key, value in recorded.items()
        if getattr(study, key) != type(study).model_fields[key].default
    }

    def line(folder: str, options: dict[str, str]) -> str:
        words = [word for option in options.items() for word in option]
        return shlex.join(["densweep", *start, "-o", folder, *words])

    unfocused = {option: value for option, value in options.items() if option != "--focus"}
    return {
        "repeat": line("repeated", options),
        "relabel": line("relabelled", unfocused) + " --focus ",
    }


def _spelt(key: str, value: Any) -> str:
    """As the option of that key reads it."""
    if key == "focus":
        return f"{value['eps']},{value['min_pts']}"
    if key == "methods" and not value:
        return "none"
    if isinstance(value, list):
        csv.writer(line := io.StringIO()).writerow(value)
        return line.getvalue().removesuffix("\r\n")
    if isinstance(value, str):
        return "tab" if (key, value) == ("delimiter", "\t") else value
    return json.dumps(value, ensure_ascii=False)
