# DBSCAN over a grid of (eps, MinPts): on the lesson's table, and on each table in the config.

from pathlib import Path

ROOT = Path(str(workflow.current_basedir))

# Snakemake merges the two, so the default file's tables would leak into a config of your own.
if not workflow.config_settings.configfiles:

    configfile: ROOT / "config" / "config.yaml"


report: "workflow/report/workflow.rst"


include: "workflow/rules/common.smk"
include: "workflow/rules/common_jobs.smk"
include: "workflow/rules/common_faults.smk"
include: "workflow/rules/common_cells.smk"
include: "workflow/rules/common_methods.smk"
include: "workflow/rules/common_files.smk"
include: "workflow/rules/common_figures.smk"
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
        study_results(ENABLED),


rule lesson:
    """Only the lesson's published numbers and figures."""
    input:
        collect(rules.lesson_numbers.output, study=LESSON),
        collect(FIGURE, study=LESSON, name=LESSON_FIGURES, suffix=FIGURE_FORMATS),
