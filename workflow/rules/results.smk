# What the user reads.

OUTLIERS = "{study}/steps/outliers.npz"


rule decide:
    """The separation test has the last word on the recommendation."""
    input:
        shortlist=rules.choose.output.shortlist,
        separation=if_tested(SEPARATION),
    output:
        decision=DECISION,
    log:
        "{study}/steps/logs/decide.log",
    localrule: True
    conda:
        SHELL
    resources:
        **needs(150),
    params:
        focus=FOCUS,
    shell:
        job("decide", input="shortlist separation", output="decision", params="focus")


rule group_rows:
    """The answer: the grouping that the data supports best, by whichever method."""
    input:
        prepared=PREPARED,
        index=REAL_INDEX,
        cut=REAL_CUT,
        decision=DECISION,
    output:
        grouping=GROUPING,
    log:
        "{study}/steps/logs/group_rows.log",
    group:
        "results"
    conda:
        SHELL
    threads: search_threads
    resources:
        **needs(900, row=1500, cell=50, searches=True),
    params:
        wishes=option(lambda study: study.wishes),
        seed=SEED,
        digest=lambda wildcards: PLAN.method_digest(wildcards.study),
    shell:
        job(
            "group_rows",
            input="prepared index cut decision",
            output="grouping",
            params="wishes seed",
        )


rule score_outliers:
    """How unusual each row is."""
    input:
        table=TABLE,
        prepared=PREPARED,
    output:
        outliers=OUTLIERS,
    log:
        "{study}/steps/logs/score_outliers.log",
    group:
        "results"
    conda:
        SHELL
    threads: search_threads
    resources:
        **needs(600, row=300, cell=100),
    shell:
        job("score_outliers", input="table prepared", output="outliers")


rule label_rows:
    """Every input row with its cluster, and the model for new rows."""
    input:
        table=TABLE,
        prepared=PREPARED,
        grouping=GROUPING,
        outliers=OUTLIERS,
    output:
        csv="{study}/labels.csv",
        parquet="{study}/labels.parquet",
        model="{study}/model.npz",
    log:
        "{study}/steps/logs/label_rows.log",
    group:
        "results"
    conda:
        SHELL
    resources:
        **needs(600, row=300, cell=100),
    params:
        reading=lambda wildcards: json.dumps(PLAN.model_reading(wildcards.study)),
    shell:
        job(
            "label_rows",
            input="table prepared grouping outliers",
            output="csv parquet model",
            params="reading",
        )


rule explain:
    """What each cluster is."""
    input:
        table=TABLE,
        prepared=PREPARED,
        grouping=GROUPING,
    output:
        clusters=reported("{study}/clusters.csv", "clusters_table", "Clusters"),
        segments="{study}/segments.csv",
        explanation="{study}/steps/explanation.json",
    log:
        "{study}/steps/logs/explain.log",
    group:
        "results"
    conda:
        SHELL
    resources:
        **needs(600, row=200, cell=80),
    params:
        show=SHOW,
    shell:
        job(
            "explain",
            input="table prepared grouping",
            output="clusters segments explanation",
            params="show",
        )


rule outline_places:
    """On a map, each cluster as a feature for a GIS."""
    input:
        table=TABLE,
        prepared=PREPARED,
        grouping=GROUPING,
    output:
        places="{study}/clusters.geojson",
    log:
        "{study}/steps/logs/outline_places.log",
    group:
        "results"
    conda:
        SHELL
    resources:
        **needs(600, row=200, cell=80),
    params:
        show=SHOW,
    shell:
        job("outline_places", input="table prepared grouping", output="places", params="show")


rule summarize:
    """The findings, for programs."""
    input:
        record=RECORD,
        shortlist=rules.choose.output.shortlist,
        decision=DECISION,
        explanation=rules.explain.output.explanation,
        outliers=OUTLIERS,
        baseline=rules.baseline.output.baseline,
        separation=if_tested(SEPARATION),
        dependence=if_tested(DEPENDENCE),
        stability=if_tested(STABILITY),
        comparison=only_if(lambda study: study.compared, COMPARISON),
        checksum=only_if(lambda study: study is not PLAN.config.lesson, CHECKSUM),
    output:
        summary="{study}/summary.json",
    log:
        "{study}/steps/logs/summarize.log",
    group:
        "results"
    conda:
        SHELL
    resources:
        **needs(400),
    params:
        configuration=option(lambda study: study.recorded()),
    shell:
        job(
            "summarize",
            input="record shortlist decision explanation outliers baseline separation dependence stability comparison checksum",
            output="summary",
            params="configuration",
        )
