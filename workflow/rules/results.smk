# What the user reads.


checkpoint decide:
    """The separation test has the last word on the recommendation."""
    input:
        choice=rules.choose.output.choice,
        separation=lambda wildcards: if_tested(
            wildcards.study, f"{wildcards.study}/steps/separation.json"
        ),
    output:
        decision="{study}/steps/decision.json",
    log:
        "{study}/steps/logs/decide.log",
    localrule: True
    conda:
        SHELL
    resources:
        **needs(150),
    params:
        focus=setting(lambda study: study.recorded()["focus"]),
    shell:
        job("decide", input="choice separation", output="decision", params="focus")


rule label_rows:
    """Every input row with its cluster, and the model for new rows."""
    input:
        table=TABLE,
        used=rules.prepare.output.used,
        points=rules.prepare.output.points,
        record=rules.prepare.output.record,
        decision=rules.decide.output.decision,
        labels=at_shown_cell(CELL, "real"),
        hierarchy=at_shown_cell(HIERARCHY, "real"),
        planned=when_planned,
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
    threads: search_threads
    resources:
        **needs(600, row=900, cell=100, searches=True),
    params:
        reading=setting(model_reading),
    shell:
        job(
            "label_rows",
            input="table used points record decision labels hierarchy",
            output="csv parquet model",
            params="reading",
        )


rule explain:
    """What each cluster is."""
    input:
        table=TABLE,
        used=rules.prepare.output.used,
        points=rules.prepare.output.points,
        record=rules.prepare.output.record,
        decision=rules.decide.output.decision,
        labels=at_shown_cell(CELL, "real"),
        planned=when_planned,
    output:
        clusters=reported("{study}/clusters.csv", "clusters_table", "Clusters"),
        explanation="{study}/steps/explanation.json",
    log:
        "{study}/steps/logs/explain.log",
    group:
        "results"
    conda:
        SHELL
    resources:
        **needs(600, row=200, cell=80),
    shell:
        job(
            "explain",
            input="table used points record decision labels",
            output="clusters explanation",
        )


rule summarize:
    """The findings, for programs."""
    input:
        stages=stage_results,
        planned=when_planned,
    output:
        summary="{study}/summary.json",
    log:
        "{study}/steps/logs/summarize.log",
    group:
        "results"
    conda:
        SHELL
    resources:
        **needs(200),
    params:
        configuration=setting(lambda study: study.recorded()),
        kind=setting(lambda study: study.kind),
        checksum=lambda wildcards: checksum(wildcards.study),
    shell:
        job("summarize", input="stages", output="summary", params="configuration kind checksum")
