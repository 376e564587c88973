"""Prepare the lesson's rings as the methods expect a study's rows."""

from pathlib import Path

from densweep.lesson.rings import Rings
from densweep.pipeline.store import load, save
from densweep.study.lesson import prepare_rings


def main(rings: Path, prepared: Path) -> None:
    save(prepare_rings(load(Rings, rings)), prepared)
