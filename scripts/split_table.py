"""Split the subscribers. Only the training share is clustered."""

from pathlib import Path

import pandas as pd

from densweep.lesson.subscribers import split
from densweep.tables.table import Table


def main(subscribers: Path, seed: int, training: Path, validation: Path) -> None:
    frame = pd.read_parquet(subscribers)
    for rows, path in zip(split(len(frame), seed)[:2], (training, validation), strict=True):
        Table.of(frame.iloc[rows]).save(path)
