# Are the clusters real?

DRAWS = "{study}/steps/{test}/replicates_{first}-{last}.npy"
SEPARATION = "{study}/steps/separation.json"
DEPENDENCE = "{study}/steps/dependence.json"
STABILITY = "{study}/steps/stability.json"
VALIDATION = "{study}/steps/validation.parquet"


rule baseline:
    """The noise rows against as many rows marked at random."""
    input:
        prepared=PREPARED,
        index=REAL_INDEX,
        cut=REAL_CUT,
    output:
        baseline="{study}/steps/baseline.json",
    log:
        "{study}/steps/logs/baseline.log",
    group:
        "results"
    conda:
        SHELL
    resources:
        **needs(600, row=600, cell=50, searches=True),
    params:
        seeding=SEEDING,
    shell:
        job("baseline", input="prepared index cut", output="baseline", params="seeding")


rule draw_nulls:
    """One batch of null replicates."""
    input:
        prepared=PREPARED,
        grid_source=source_of_tested_grid,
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
            input="prepared",
            output="draws",
            params="seed grid",
            wildcards="first last",
        )


rule bundle_nulls:
    """Only ties batches together, since a submission holds the jobs that are connected."""
    input:
        lambda wildcards: draw_files(
            wildcards, PLAN.bundles(wildcards.study)[int(wildcards.bundle)]
        ),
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
        prepared=PREPARED,
        index=REAL_INDEX,
        batches=lambda wildcards: draw_files(wildcards, PLAN.batches(wildcards.study)),
        bundles=lambda wildcards: collect(
            rules.bundle_nulls.output,
            **wildcards,
            bundle=range(len(PLAN.bundles(wildcards.study))),
        ),
        grid_source=source_of_tested_grid,
    output:
        result="{study}/steps/{test}.json",
    log:
        "{study}/steps/logs/{test}/conclude.log",
    conda:
        SHELL
    threads: search_threads
    resources:
        **needs(600, row=1200, cell=50, searches=True),
    params:
        seed=SEED,
        grid=tested_grid,
        replicates=option(lambda study: study.replicates),
    shell:
        job(
            "conclude_test",
            input="prepared index batches",
            output="result",
            params="seed grid replicates",
        )


rule null_bands:
    """Each cell's counts beside their range in the shuffled tables."""
    input:
        dependence=DEPENDENCE,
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
        prepared=PREPARED,
        grouping=GROUPING,
        validation=if_lesson(VALIDATION),
    output:
        stability=STABILITY,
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
        seed=SEED,
    shell:
        job("stability", input="prepared grouping validation", output="stability", params="seed")
