"""Settle what is recommended, and at which setting the rows are labelled."""

from pathlib import Path
from typing import Any

from densweep.study.decision import decide
from densweep.study.json_files import read_json, write_json


def main(
    choice: Path, separation: list[Path], focus: dict[str, Any] | None, decision: Path
) -> None:
    verdict = read_json(separation[0])["verdict"] if separation else None
    write_json(decide(read_json(choice), verdict, focus), decision)
