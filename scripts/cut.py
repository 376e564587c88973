"""Run DBSCAN at the setting that is drawn and examined."""

from pathlib import Path

from densweep.pipeline.indexes import load_index
from densweep.pipeline.store import load, save
from densweep.study.prepare import Prepared
from densweep.study.results import Decision, Seeding, Setting
from densweep.study.search import cut_at, variant_of


def main(
    prepared: Path,
    index: Path,
    decision: Path | None,
    focus: Setting,
    variant: str,
    seeding: Seeding,
    cut: Path,
) -> None:
    """With a focus, there is no decision to wait for."""
    search = variant_of(load(Prepared, prepared), variant, seeding).search(load_index(index))
    save(cut_at(search, load(Decision, decision)["shown"] if decision else focus), cut)
