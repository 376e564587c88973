"""Split the subscribers. Only the training share is clustered."""

from pathlib import Path

import pandas as pd

from densweep.lesson.subscribers import split
from densweep.tables.table import Table


def main(subscribers: Path, seed: int, training: Path, validation: Path, test: Path) -> None:
    frame = pd.read_parquet(subscribers)
    for rows, path in zip(split(len(frame), seed), (training, validation, test), strict=True):
        Table.of(frame.iloc[rows]).save(path)
