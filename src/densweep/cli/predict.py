"""Label a file of new rows with a study's model."""

from pathlib import Path
from typing import Any

from densweep.errors import InputError
from densweep.report.wording import count
from densweep.study.layout import is_output
from densweep.study.model import Model
from densweep.study.parts import Parts
from densweep.tables.read import ReadOptions, read_table
from densweep.tables.write import write_csv, write_parquet


def predict_file(folder: Path, source: Path, output: Path, reading: dict[str, Any]) -> str:
    """Return a line that says what was done."""
    if output.suffix.lower() not in (".csv", ".parquet"):
        raise InputError(f"the output must be a .csv or .parquet file, not {output.name}")
    if output.exists() and (output.samefile(source) or is_output(output, folder)):
        raise InputError(f"{output} is the input or a file of the study; choose another output")
    model = Model.load(folder / "model.npz")
    table = read_table(source, ReadOptions(**model.reading_options(source) | reading))
    rows = model.predict(table)

    write = write_csv if output.suffix.lower() == ".csv" else write_parquet
    with Parts() as parts:
        write(rows, parts.beside(output))
    roles = rows["role"].value_counts()
    noise, excluded = roles.get("noise", 0), roles.get("excluded", 0)
    return (
        f"{count(len(rows), 'row')}: {len(rows) - noise - excluded:,} in clusters, "
        f"{noise:,} noise, {excluded:,} excluded for a missing value.\nRows: {output}"
    )
