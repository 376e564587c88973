"""Label a file of new rows with a study's model."""

import hashlib
import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from densweep.errors import InputError
from densweep.pipeline.atomic import AtomicFiles
from densweep.pipeline.digests import file_digest
from densweep.report.wording import count
from densweep.study.layout import STEPS, is_output
from densweep.study.model import Model
from densweep.tables.read import read_table
from densweep.tables.write import with_results, write_csv, write_parquet

_WRITERS = {".csv": write_csv, ".parquet": write_parquet}


def predict_file(
    folder: Path, source: Path, output: Path, reading: dict[str, Any], overwrite: bool
) -> str:
    """Return a line that says what was done."""
    if output.suffix.lower() not in _WRITERS:
        raise InputError(f"the output must be a .csv or .parquet file, not {output.name}")
    if output.exists():
        if output.samefile(source) or is_output(output, folder):
            raise InputError(f"{output} is the input or a file of the study; choose another output")
        if not (overwrite or _receipt(folder, output).exists()):
            raise InputError(
                f"{output} exists, and is not as predict left it. "
                "Choose another output, or add --overwrite."
            )
    model = Model.load(folder / "model.npz")
    table = read_table(source, replace(model.reading_options(source), **reading))
    added = model.predict(table)

    rows = with_results(table, model.preparation.columns, added)
    with AtomicFiles() as files:
        _WRITERS[output.suffix.lower()](rows, files.beside(output))
    with suppress(OSError):  # the study's folder may be someone else's
        receipt = _receipt(folder, output)
        receipt.parent.mkdir(parents=True, exist_ok=True)
        receipt.touch()
    roles = added["role"].to_pandas().value_counts()
    noise, excluded = roles.get("noise", 0), roles.get("excluded", 0)
    placed = f"{len(rows) - noise - excluded:,} in {'clusters' if model.is_finding else 'segments'}"
    return (
        f"{count(len(rows), 'row')}: {placed}, {noise:,} noise, "
        f"{excluded:,} excluded for a missing value.\nRows: {output}"
    )


def _receipt(folder: Path, output: Path) -> Path:
    """An empty file that says: this study wrote these bytes to this place."""
    place = os.fsencode(os.path.relpath(output.resolve(), folder.resolve()))
    name = hashlib.sha256(place + file_digest(output).encode()).hexdigest()
    return folder / STEPS / "predicted" / name
