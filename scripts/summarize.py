"""Gather a study's findings in summary.json."""

from pathlib import Path
from typing import Any

from densweep.study.json_files import read_json, write_json
from densweep.study.layout import remove_stale
from densweep.study.summary import provenance, summarize


def main(
    stages: list[Path],
    configuration: dict[str, Any],
    kind: dict[str, Any],
    checksum: str,
    summary: Path,
) -> None:
    remove_stale(stages[0].parents[1], **kind)
    findings = summarize({path.stem: read_json(path) for path in stages}, configuration)
    write_json(findings | {"provenance": provenance(configuration, checksum)}, summary)
