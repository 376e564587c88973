# What only the lesson has: its generated table, its rings and its published numbers.


rule generate_table:
    """A fictional utility's subscribers."""
    output:
        table="{study}/subscribers.parquet",
    log:
        "{study}/steps/logs/generate_table.log",
    wildcard_constraints:
        study=one_of([LESSON]),
    group:
        "tables"
    conda:
        SHELL
    resources:
        **needs(300, row=1000),
    params:
        seed=SEED,
        candidates=CONFIG.lesson.candidates,
    shell:
        job("generate_table", output="table", params="seed candidates")


rule split_table:
    """The training share goes on through the same rules as a user's table."""
    input:
        subscribers=rules.generate_table.output.table,
    output:
        training=TABLE,
        validation="{study}/steps/validation.parquet",
    log:
        "{study}/steps/logs/split_table.log",
    wildcard_constraints:
        study=one_of([LESSON]),
    group:
        "tables"
    conda:
        SHELL
    resources:
        **needs(400, row=500),
    params:
        seed=SEED,
    shell:
        job("split_table", input="subscribers", output="training validation", params="seed")


rule rings:
    """k-means against DBSCAN, by two criteria."""
    output:
        rings="{study}/steps/rings.json",
    log:
        "{study}/steps/logs/rings.log",
    wildcard_constraints:
        study=one_of([LESSON]),
    conda:
        SHELL
    resources:
        **needs(300),
    params:
        seed=SEED,
    shell:
        job("rings", output="rings", params="seed")


rule lesson_numbers:
    """Every number that the lesson publishes."""
    input:
        subscribers=rules.generate_table.output.table,
        labels=at_shown_cell(CELL, "real"),
        baseline=rules.baseline.output.baseline,
        sweep=rules.sweep_table.output.sweep,
        rings=rules.rings.output.rings,
        planned=when_planned,
    output:
        numbers="{study}/lesson.json",
    log:
        "{study}/steps/logs/lesson_numbers.log",
    wildcard_constraints:
        study=one_of([LESSON]),
    group:
        "results"
    conda:
        SHELL
    resources:
        **needs(400, row=500),
    params:
        seed=SEED,
        focus=shown_cell,
    shell:
        job(
            "lesson_numbers",
            input="subscribers labels baseline sweep rings",
            output="numbers",
            params="seed focus",
        )
