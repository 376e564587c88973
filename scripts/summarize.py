"""Gather a study's findings in summary.json."""

from pathlib import Path
from typing import Any

from densweep.study.job import read_json, run, write_json
from densweep.study.layout import OF_THE_TESTS
from densweep.study.summary import provenance, summarize


def main(stages: list[Path], configuration: dict[str, Any], checksum: str, summary: Path) -> None:
    results = {path.stem: read_json(path) for path in stages}
    if "separation" not in results:  # what an earlier run's tests wrote would now be stale
        for name in OF_THE_TESTS:
            (summary.parent / name).unlink(missing_ok=True)
    write_json(
        summarize(results, configuration) | {"provenance": provenance(configuration, checksum)},
        summary,
    )


if __name__ == "__main__":
    run(main)
