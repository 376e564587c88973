# Are the clusters real?

BATCH = 25
DRAWS = "{study}/steps/{test}/replicates_{first}-{last}.npy"


rule baseline:
    """The noise rows against as many rows marked at random."""
    input:
        distances="{study}/steps/real/distances",
        labels=at_shown_cell(CELL, "real"),
    output:
        baseline="{study}/steps/baseline.json",
    log:
        "{study}/steps/logs/baseline.log",
    threads: 1
    resources:
        mem_mb=memory(300, 70),
    params:
        code=code("baseline"),
        seed=SEED,
        is_lesson=IS_LESSON,
    shell:
        JOB
        + (
            "--distances {input.distances:q} --labels {input.labels:q} --seed {params.seed:q}"
            " --is-lesson {params.is_lesson:q} --baseline {output.baseline:q}"
        )


rule draw_nulls:
    """One batch of null replicates."""
    input:
        points=rules.prepare.output.points,
        awaited=awaited_for_grid,
    output:
        draws=DRAWS,
    log:
        "{study}/steps/logs/{test}/replicates_{first}-{last}.log",
    threads: 1
    resources:
        mem_mb=memory(500, 2),
    params:
        code=code("draw_nulls"),
        seed=SEED,
        grid=tested_grid,
    shell:
        JOB
        + (
            "--points {input.points:q} --seed {params.seed:q} --grid {params.grid:q}"
            " --draws {output.draws:q} --test {wildcards.test} --first {wildcards.first}"
            " --last {wildcards.last}"
        )


rule conclude_test:
    """One p-value, corrected for the whole search."""
    input:
        points=rules.prepare.output.points,
        batches=batches,
        awaited=awaited_for_grid,
    output:
        result="{study}/steps/{test}.json",
    log:
        "{study}/steps/logs/{test}/conclude.log",
    threads: 1
    resources:
        mem_mb=memory(500, 2),
    params:
        code=code("conclude_test"),
        seed=SEED,
        grid=tested_grid,
        replicates=setting(lambda study: study.replicates),
    shell:
        JOB
        + (
            "--points {input.points:q} --batches {input.batches:q} --seed {params.seed:q}"
            " --grid {params.grid:q} --replicates {params.replicates:q}"
            " --result {output.result:q} --test {wildcards.test}"
        )


rule null_bands:
    """Each cell's counts beside their range in the shuffled tables."""
    input:
        dependence="{study}/steps/dependence.json",
    output:
        bands="{study}/dependence.csv",
    log:
        "{study}/steps/logs/null_bands.log",
    threads: 1
    resources:
        mem_mb=100,
    params:
        code=code("null_bands"),
    shell:
        JOB + "--dependence {input.dependence:q} --bands {output.bands:q}"


rule stability:
    """The clusters on subsamples, and on rows that they were not fitted to."""
    input:
        points=rules.prepare.output.points,
        labels=at_shown_cell(CELL, "real"),
        record=rules.prepare.output.record,
        validation=if_lesson("{study}/steps/validation.parquet"),
        awaited=awaited_for_cell,
    output:
        stability="{study}/steps/stability.json",
    log:
        "{study}/steps/logs/stability.log",
    threads: search_threads
    resources:
        mem_mb=memory(600, 25),
    params:
        code=code("stability"),
        cell=shown_cell,
        seed=SEED,
    shell:
        JOB
        + (
            "--points {input.points:q} --labels {input.labels:q} --record {input.record:q}"
            " --validation {input.validation:q} --cell {params.cell:q} --seed {params.seed:q}"
            " --stability {output.stability:q}"
        )
