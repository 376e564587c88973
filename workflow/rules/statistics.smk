# Are the clusters real?

BATCH = 25
BUNDLE = 8  # batches in one submission to a cluster
DRAWS = "{study}/steps/{test}/replicates_{first}-{last}.npy"


rule baseline:
    """The noise rows against as many rows marked at random."""
    input:
        distances="{study}/steps/real/distances",
        labels=at_shown_cell(CELL, "real"),
        planned=when_planned,
    output:
        baseline="{study}/steps/baseline.json",
    log:
        "{study}/steps/logs/baseline.log",
    group:
        "results"
    conda:
        SHELL
    resources:
        **needs(300, row=500),
    params:
        seed=SEED,
        is_lesson=IS_LESSON,
    shell:
        job("baseline", input="distances labels", output="baseline", params="seed is_lesson")


rule draw_nulls:
    """One batch of null replicates."""
    input:
        points=rules.prepare.output.points,
        awaited=awaited_for_grid,
    output:
        draws=DRAWS,
    log:
        "{study}/steps/logs/{test}/replicates_{first}-{last}.log",
    group:
        "nulls"
    conda:
        SHELL
    resources:
        **needs(600, cell=20),
    params:
        seed=SEED,
        grid=tested_grid,
    shell:
        job(
            "draw_nulls",
            input="points",
            output="draws",
            params="seed grid",
            wildcards="test first last",
        )


rule bundle_nulls:
    """Only ties batches together, since a submission holds the jobs that are connected."""
    input:
        batches=lambda wildcards: batches(wildcards)[int(wildcards.bundle) * BUNDLE :][:BUNDLE],
    output:
        bundle="{study}/steps/{test}_bundles/{bundle}",
    log:
        "{study}/steps/logs/{test}/bundle_{bundle}.log",
    group:
        "nulls"
    conda:
        SHELL
    resources:
        **needs(0),
    shell:
        "touch {output:q} 2>{log:q}"


rule conclude_test:
    """One p-value, corrected for the whole search."""
    input:
        points=rules.prepare.output.points,
        batches=batches,
        bundles=bundles,
        awaited=awaited_for_grid,
    output:
        result="{study}/steps/{test}.json",
    log:
        "{study}/steps/logs/{test}/conclude.log",
    conda:
        SHELL
    resources:
        **needs(600, cell=20),
    params:
        seed=SEED,
        grid=tested_grid,
        replicates=setting(lambda study: study.replicates),
    shell:
        job(
            "conclude_test",
            input="points batches",
            output="result",
            params="seed grid replicates",
            wildcards="test",
        )


rule null_bands:
    """Each cell's counts beside their range in the shuffled tables."""
    input:
        dependence="{study}/steps/dependence.json",
    output:
        bands="{study}/dependence.csv",
    log:
        "{study}/steps/logs/null_bands.log",
    localrule: True
    conda:
        SHELL
    resources:
        **needs(150),
    shell:
        job("null_bands", input="dependence", output="bands")


rule stability:
    """The clusters on subsamples, and on rows that they were not fitted to."""
    input:
        points=rules.prepare.output.points,
        labels=at_shown_cell(CELL, "real"),
        record=rules.prepare.output.record,
        validation=if_lesson("{study}/steps/validation.parquet"),
        awaited=awaited_for_cell,
        planned=when_planned,
    output:
        stability="{study}/steps/stability.json",
    log:
        "{study}/steps/logs/stability.log",
    group:
        "results"
    conda:
        SHELL
    threads: search_threads
    resources:
        **needs(600, row=400, cell=60, searches=True),
    params:
        cell=shown_cell,
        seed=SEED,
    shell:
        job(
            "stability",
            input="points labels record validation",
            output="stability",
            params="cell seed",
        )
