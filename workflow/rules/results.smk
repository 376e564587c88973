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
    threads: 1
    resources:
        mem_mb=100,
    params:
        code=code("decide"),
        focus=setting(lambda study: study.recorded()["focus"]),
    shell:
        JOB
        + (
            "--choice {input.choice:q} --separation {input.separation:q}"
            " --focus {params.focus:q} --decision {output.decision:q}"
        )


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
    output:
        csv="{study}/labels.csv",
        parquet="{study}/labels.parquet",
        model="{study}/model.npz",
    log:
        "{study}/steps/logs/label_rows.log",
    threads: search_threads
    resources:
        mem_mb=memory(600, 12),
    params:
        code=code("label_rows"),
        reading=setting(model_reading),
    shell:
        JOB
        + (
            "--table {input.table:q} --used {input.used:q} --points {input.points:q}"
            " --record {input.record:q} --decision {input.decision:q}"
            " --labels {input.labels:q} --hierarchy {input.hierarchy:q}"
            " --reading {params.reading:q} --csv {output.csv:q} --parquet {output.parquet:q}"
            " --model {output.model:q}"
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
    output:
        clusters="{study}/clusters.csv",
        explanation="{study}/steps/explanation.json",
    log:
        "{study}/steps/logs/explain.log",
    threads: 1
    resources:
        mem_mb=memory(600, 8),
    params:
        code=code("explain"),
    shell:
        JOB
        + (
            "--table {input.table:q} --used {input.used:q} --points {input.points:q}"
            " --record {input.record:q} --decision {input.decision:q}"
            " --labels {input.labels:q} --clusters {output.clusters:q}"
            " --explanation {output.explanation:q}"
        )


rule summarize:
    """The findings, for programs."""
    input:
        stages=stage_results,
    output:
        summary="{study}/summary.json",
    log:
        "{study}/steps/logs/summarize.log",
    threads: 1
    resources:
        mem_mb=200,
    params:
        code=code("summarize"),
        configuration=setting(lambda study: study.recorded()),
        kind=setting(lambda study: study.kind),
        checksum=lambda wildcards: checksum(wildcards.study),
    shell:
        JOB
        + (
            "--stages {input.stages:q} --configuration {params.configuration:q}"
            " --kind {params.kind:q} --summary {output.summary:q} --checksum {params.checksum}"
        )
