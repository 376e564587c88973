"""What the workflow does around its jobs: before they are planned, and when the run has ended."""

import shutil
import sys
from pathlib import Path
from typing import Any

from densweep.pipeline import snakemake_internals as internals
from densweep.pipeline.indexes import empty_if_large
from densweep.pipeline.jobs import failures, server
from densweep.pipeline.plan import Plan
from densweep.study import layout
from densweep.study.sweep import read_sweep


def before_planning(workflow: Any, plan: Plan) -> None:
    if not internals.is_planning(workflow):
        return
    unfinished = internals.unfinished_files(Path(internals.RECORDS))
    ours = [name for name in unfinished if any(f"/{each}/" in f"/{name}" for each in plan.studies)]
    internals.force(workflow, ours)
    if internals.runs_jobs_here(workflow):
        server.start()
    else:
        server.stop()
        internals.forget_groups(workflow)
        internals.keep_names_as_typed(workflow)
        internals.note_refusals()


def after_failure(workflow: Any) -> None:
    for cause in failures.causes(internals.failed_logs(workflow), internals.refusals(workflow)):
        print(cause, file=sys.stderr)


def after_success(plan: Plan) -> None:
    """Remove what earlier runs wrote, and no longer holds."""
    for study in plan.enabled:
        folder = Path(plan.prefix + study)
        wanted = [*plan[study].result_names, *([layout.PLACES] if plan.is_map(study) else [])]
        for name in layout.every_result_name(is_lesson=study == plan.lesson):
            if name not in wanted:
                (folder / name).unlink(missing_ok=True)
        _remove_outdated_cells(folder)
        _remove_former_steps(folder)
        if (folder / "report.html").exists():  # after a partial run, the rest still needs them
            for variant in plan[study].variants:
                empty_if_large(folder / layout.STEPS / variant / "index.npz")


def _remove_former_steps(folder: Path) -> None:
    """The first release kept the rows and their distances in large files that no rule reads now."""
    for study in folder, folder / layout.RINGS:
        for variant in "real", "shuffled":
            (study / layout.STEPS / variant / "points.npz").unlink(missing_ok=True)
            shutil.rmtree(study / layout.STEPS / variant / "distances", ignore_errors=True)


def _remove_outdated_cells(folder: Path) -> None:
    """Snakemake redoes the cells of today's grid. Those of another grid may be of other rows."""
    sweep, steps = folder / "sweep.csv", folder / layout.STEPS
    current = {
        folder / layout.cell_name(row["variant"], row["eps"], row["min_pts"])
        for row in (read_sweep(sweep) if sweep.exists() else [])
    }
    for cell in set(folder.glob(layout.CELLS)) - current:
        sources = steps / "prepared.npz", steps / cell.parents[1].name / "index.npz"
        if any(each.exists() and each.stat().st_mtime > cell.stat().st_mtime for each in sources):
            cell.unlink()
            if not any(cell.parent.iterdir()):
                cell.parent.rmdir()
