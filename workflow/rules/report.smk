# The page that people read.


rule report:
    """The findings, for people."""
    input:
        summary=rules.summarize.output.summary,
        record=rules.prepare.output.record,
        explanation=rules.explain.output.explanation,
        sweep=rules.sweep_table.output.sweep,
        lesson=if_lesson("{study}/lesson.json"),
        figures=lambda wildcards: study_figures(wildcards.study, "png"),
    output:
        report="{study}/report.html",
    log:
        "{study}/steps/logs/report.log",
    threads: 1
    resources:
        mem_mb=200,
    params:
        code=code("report"),
    shell:
        JOB
        + (
            "--summary {input.summary:q} --record {input.record:q}"
            " --explanation {input.explanation:q} --sweep {input.sweep:q}"
            " --lesson {input.lesson:q} --figures {input.figures:q} --report {output.report:q}"
        )
