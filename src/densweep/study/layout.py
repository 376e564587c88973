"""The files that a study writes into its folder."""

from pathlib import Path

STEPS = "steps"  # everything in here is an intermediate file or a log
FIGURES = ("clusters", "sweep", "k_distance", "noise_baseline", "rings", "tests")
FIGURE_FORMATS = ("png", "svg")
CELLS = "cells/*/eps_*/min_pts_*.npy"
RESULTS = (
    *("report.html", "summary.json", "labels.csv", "labels.parquet", "clusters.csv", "sweep.csv"),
    *("model.npz", "dependence.csv", "lesson.json", "subscribers.parquet", CELLS),
    *(f"figures/{name}.{suffix}" for name in FIGURES for suffix in FIGURE_FORMATS),
)
OF_THE_TESTS = ("dependence.csv", *(f"figures/tests.{suffix}" for suffix in FIGURE_FORMATS))


def existing_results(folder: Path) -> list[Path]:
    return sorted(path for pattern in RESULTS for path in folder.glob(pattern))


def is_output(path: Path, folder: Path) -> bool:
    """Whether a study in `folder` could overwrite the existing file `path`."""
    is_step = path.resolve().is_relative_to((folder / STEPS).resolve())
    return is_step or any(
        result.exists() and path.samefile(result) for result in existing_results(folder)
    )
