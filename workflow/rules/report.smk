# The page that people read.

from densweep.report.page.command import commands


rule pick_shown:
    """Early, so that a misspelt name stops the run before the long jobs."""
    input:
        table=TABLE,
    output:
        texts="{study}/steps/shown.parquet",
    log:
        "{study}/steps/logs/pick_shown.log",
    priority: 1
    group:
        "tables"
    conda:
        SHELL
    resources:
        **needs(400, cell=100),
    params:
        show=setting(lambda study: study.show),
    shell:
        job("pick_shown", input="table", output="texts", params="show")


rule explorer:
    """A sample of the rows, with their clusters in every cell."""
    input:
        texts=lambda wildcards: (
            rules.pick_shown.output if getattr(STUDIES[wildcards.study], "show", []) else []
        ),
        used=rules.prepare.output.used,
        record=rules.prepare.output.record,
        points=each_variant(POINTS),
        cells=over_grid(CELL),
        hierarchies=over_grid(HIERARCHY),
        shown_cells=at_shown_cell(CELL),
        shown_hierarchies=at_shown_cell(HIERARCHY),
        awaited_grid=awaited_for_grid,
        awaited_cell=awaited_for_cell,
        planned=when_planned,
    output:
        explorer="{study}/steps/explorer.json",
    log:
        "{study}/steps/logs/explorer.log",
    group:
        "results"
    conda:
        SHELL
    resources:
        **needs(600, row=200, cell=60),
    params:
        grid=lambda wildcards: json.dumps(full_grid(wildcards.study)),
        cell=shown_cell,
    shell:
        job(
            "explorer",
            input="texts used record points cells hierarchies shown_cells shown_hierarchies",
            output="explorer",
            params="grid cell",
        )


rule report:
    """The findings, for people."""
    input:
        summary=rules.summarize.output.summary,
        record=rules.prepare.output.record,
        explanation=rules.explain.output.explanation,
        sweep=rules.sweep_table.output.sweep,
        explorer=rules.explorer.output.explorer,
        dependence=lambda wildcards: if_tested(
            wildcards.study, f"{wildcards.study}/steps/dependence.json"
        ),
        lesson=if_lesson("{study}/lesson.json"),
        rings=if_lesson(COMPARISON.format(study=RINGS)) if methods_of(LESSON) else [],
        figures=lambda wildcards: study_figures(wildcards.study, "png"),
        planned=when_planned,
    output:
        report=reported("{study}/report.html", "page", "Answer"),
    log:
        "{study}/steps/logs/report.log",
    group:
        "results"
    conda:
        SHELL
    resources:
        **needs(300),
    params:
        commands=setting(commands),
    shell:
        job(
            "report",
            input="summary record explanation sweep explorer dependence lesson rings figures",
            output="report",
            params="commands",
        )
