# The page that people read.

TEXTS = "{study}/steps/shown.parquet"


rule pick_shown:
    """Early, so that a misspelt name stops the run before the long jobs."""
    input:
        table=TABLE,
    output:
        texts=TEXTS,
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
        show=SHOW,
    shell:
        job("pick_shown", input="table", output="texts", params="show")


rule explorer:
    """A sample of the rows, with their clusters in every cell."""
    input:
        prepared=PREPARED,
        texts=only_if(lambda study: getattr(study, "show", []), TEXTS),
        cuts=each_variant(CUT),
        cells=over_grid(CELL),
        hierarchies=over_grid(HIERARCHY),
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
        variants=VARIANTS,
        grid=whole_grid,
        seeding=SEEDING,
    shell:
        job(
            "explorer",
            input="prepared texts cuts cells hierarchies",
            output="explorer",
            params="variants grid seeding",
        )


rule report:
    """The findings, for people. It also asks for the outlines, as `all` must stay a plain list."""
    input:
        places=places_if_map,
        summary=rules.summarize.output.summary,
        record=RECORD,
        explanation=rules.explain.output.explanation,
        sweep=rules.sweep_table.output.sweep,
        explorer=rules.explorer.output.explorer,
        dependence=if_tested(DEPENDENCE),
        lesson=if_lesson("{study}/lesson.json"),
        rings=if_lesson(COMPARISON.format(study=PLAN.rings)) if PLAN.config.lesson.compared else [],
        figures=lambda wildcards: collect(
            FIGURE, study=wildcards.study, name=PLAN[wildcards.study].figure_names, suffix="png"
        ),
    output:
        report=reported("{study}/report.html", "page", "Answer"),
    log:
        "{study}/steps/logs/report.log",
    group:
        "results"
    conda:
        SHELL
    resources:
        **needs(400),
    shell:
        job(
            "report",
            input="summary record explanation sweep explorer dependence lesson rings figures",
            output="report",
        )
