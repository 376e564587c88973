# What only the lesson has: its generated table, its rings and its published numbers.


rule generate_table:
    """A fictional utility's subscribers."""
    output:
        table="{study}/subscribers.parquet",
    log:
        "{study}/steps/logs/generate_table.log",
    wildcard_constraints:
        study=one_of([LESSON]),
    threads: 1
    resources:
        mem_mb=300 + CONFIG.lesson.candidates // 1000,
    params:
        code=code("generate_table"),
        seed=SEED,
        candidates=CONFIG.lesson.candidates,
    shell:
        JOB
        + ("--seed {params.seed:q} --candidates {params.candidates:q}" " --table {output.table:q}")


rule split_table:
    """The training share goes on through the same rules as a user's table."""
    input:
        subscribers=rules.generate_table.output.table,
    output:
        training=TABLE,
        validation="{study}/steps/validation.parquet",
        test="{study}/steps/test.parquet",
    log:
        "{study}/steps/logs/split_table.log",
    wildcard_constraints:
        study=one_of([LESSON]),
    threads: 1
    resources:
        mem_mb=memory(400, 30),
    params:
        code=code("split_table"),
        seed=SEED,
    shell:
        JOB
        + (
            "--subscribers {input.subscribers:q} --seed {params.seed:q}"
            " --training {output.training:q} --validation {output.validation:q}"
            " --test {output.test:q}"
        )


rule rings:
    """k-means against DBSCAN, by two criteria."""
    output:
        rings="{study}/steps/rings.json",
    log:
        "{study}/steps/logs/rings.log",
    wildcard_constraints:
        study=one_of([LESSON]),
    threads: 1
    resources:
        mem_mb=300,
    params:
        code=code("rings"),
        seed=SEED,
    shell:
        JOB + "--seed {params.seed:q} --rings {output.rings:q}"


rule lesson_numbers:
    """Every number that the lesson publishes."""
    input:
        subscribers=rules.generate_table.output.table,
        labels=at_shown_cell(CELL, "real"),
        baseline=rules.baseline.output.baseline,
        sweep=rules.sweep_table.output.sweep,
        rings=rules.rings.output.rings,
    output:
        numbers="{study}/lesson.json",
    log:
        "{study}/steps/logs/lesson_numbers.log",
    wildcard_constraints:
        study=one_of([LESSON]),
    threads: 1
    resources:
        mem_mb=memory(300, 30),
    params:
        code=code("lesson_numbers"),
        seed=SEED,
        focus=shown_cell,
    shell:
        JOB
        + (
            "--subscribers {input.subscribers:q} --labels {input.labels:q}"
            " --baseline {input.baseline:q} --sweep {input.sweep:q} --rings {input.rings:q}"
            " --seed {params.seed:q} --focus {params.focus:q} --numbers {output.numbers:q}"
        )
