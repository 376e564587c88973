# What only the lesson has: its generated table, its rings and its published numbers.


rule generate_table:
    """A fictional utility's subscribers."""
    output:
        table="{study}/subscribers.parquet",
    log:
        "{study}/steps/logs/generate_table.log",
    wildcard_constraints:
        study=one_of(PLAN.lesson),
    group:
        "tables"
    conda:
        SHELL
    resources:
        **needs(300, row=1000),
    params:
        seed=SEED,
        candidates=PLAN.config.lesson.candidates,
    shell:
        job("generate_table", output="table", params="seed candidates")


rule split_table:
    """The training share goes on through the same rules as a user's table."""
    input:
        subscribers=rules.generate_table.output.table,
    output:
        training=TABLE,
        validation=VALIDATION,
    log:
        "{study}/steps/logs/split_table.log",
    wildcard_constraints:
        study=one_of(PLAN.lesson),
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
        study=one_of(PLAN.lesson),
    conda:
        SHELL
    resources:
        **needs(400),
    params:
        seed=SEED,
    shell:
        job("rings", output="rings", params="seed")


rule lesson_numbers:
    """Every number that the lesson publishes."""
    input:
        subscribers=rules.generate_table.output.table,
        cut=REAL_CUT,
        baseline=rules.baseline.output.baseline,
        sweep=rules.sweep_table.output.sweep,
        rings=rules.rings.output.rings,
    output:
        numbers="{study}/lesson.json",
    log:
        "{study}/steps/logs/lesson_numbers.log",
    wildcard_constraints:
        study=one_of(PLAN.lesson),
    group:
        "results"
    conda:
        SHELL
    resources:
        **needs(400, row=500),
    params:
        seed=SEED,
    shell:
        job(
            "lesson_numbers",
            input="subscribers cut baseline sweep rings",
            output="numbers",
            params="seed",
        )
