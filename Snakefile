# DBSCAN over a grid of (eps, MinPts): on the lesson's table, and on each table in the config.

from pathlib import Path

from densweep.pipeline.snakemake_internals import has_config_file

ROOT = Path(str(workflow.current_basedir))

# Snakemake merges the two, so the default file's tables would leak into a config of your own.
if not has_config_file(workflow):

    configfile: ROOT / "config" / "config.yaml"


report: "workflow/report/workflow.rst"


include: "workflow/rules/common.smk"
include: "workflow/rules/tables.smk"
include: "workflow/rules/sweep.smk"
include: "workflow/rules/statistics.smk"
include: "workflow/rules/lesson.smk"
include: "workflow/rules/methods.smk"
include: "workflow/rules/figures.smk"
include: "workflow/rules/method_figures.smk"
include: "workflow/rules/results.smk"
include: "workflow/rules/report.smk"


rule all:
    """Every configured table, and the lesson unless it is disabled."""
    default_target: True
    input:
        PLAN.results(),


rule lesson:
    """Only the lesson's published numbers and figures."""
    input:
        collect(rules.lesson_numbers.output, study=PLAN.lesson),
        collect(FIGURE, study=PLAN.lesson, name=[*SWEEP_FIGURES, "rings"], suffix=FIGURE_FORMATS),


onsuccess:
    hooks.after_success(PLAN)


onerror:
    hooks.after_failure(workflow)
