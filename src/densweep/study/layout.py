"""The files that a study writes into its folder."""

from collections.abc import Collection
from pathlib import Path

STEPS = "steps"  # everything in here is an intermediate file or a log
RINGS = "rings"  # the folder, within the lesson's, in which the methods are compared on its rings
FIGURE_FORMATS = ("png", "svg")
CELLS = "cells/*/eps_*/min_pts_*.npy"
PLACES = "clusters.geojson"  # only a map has it, which may be known only once the table is read

SWEEP_FIGURES = ("clusters", "sweep", "k_distance", "noise_baseline")
# A figure is drawn if one of its methods is compared.
METHOD_FIGURES = {
    "partitions": ("dbscan",),
    "dendrograms": ("agnes", "diana"),
    "reachability": ("optics",),
    "density": ("denclue",),
    "dense_units": ("clique",),
    "kmeans_starts": ("kmeans",),
}
_EVERY_METHOD = [name for names in METHOD_FIGURES.values() for name in names]
_ALWAYS = ("report.html", "summary.json", "labels.csv", "labels.parquet", "model.npz")
COMPARISON_FILES = ("methods.csv", "agreement.csv", "method_labels.csv")


def figure_names(is_lesson: bool, is_tested: bool, methods: Collection[str]) -> list[str]:
    return [
        "answer",
        *SWEEP_FIGURES,
        *["tests"] * is_tested,
        *(name for name, drawn in METHOD_FIGURES.items() if set(drawn) & set(methods)),
        *["rings"] * is_lesson,
        *["rings_partitions"] * (is_lesson and bool(methods)),
    ]


def result_names(is_lesson: bool, is_tested: bool, methods: Collection[str]) -> list[str]:
    """Every file of such a study, but for its cells, its steps and its places."""
    compared = COMPARISON_FILES if methods else ()
    of_the_lesson = ["lesson.json", "subscribers.parquet", *(f"{RINGS}/{n}" for n in compared)]
    figures = figure_names(is_lesson, is_tested, methods)
    return [
        *(*_ALWAYS, "clusters.csv", "segments.csv", "sweep.csv", *compared),
        *["dependence.csv"] * is_tested,
        *of_the_lesson * is_lesson,
        *(f"figures/{name}.{suffix}" for name in figures for suffix in FIGURE_FORMATS),
    ]


def every_result_name(is_lesson: bool) -> list[str]:
    return [*result_names(is_lesson, True, _EVERY_METHOD), PLACES]


def cell_name(variant: str, eps: float, min_pts: int) -> str:
    return f"cells/{variant}/eps_{eps}/min_pts_{min_pts}.npy"


def existing_results(folder: Path) -> list[Path]:
    patterns = CELLS, *every_result_name(is_lesson=True)
    return sorted(path for pattern in patterns for path in folder.glob(pattern))


def is_output(path: Path, folder: Path) -> bool:
    """Whether a study in `folder` could overwrite the existing file `path`."""
    is_step = path.resolve().is_relative_to((folder / STEPS).resolve())
    return is_step or any(
        result.exists() and path.samefile(result) for result in existing_results(folder)
    )
