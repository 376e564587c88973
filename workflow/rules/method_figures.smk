# The figures of the compared methods. One job draws all of a study's, and loads Matplotlib once.

for number, (names, studies) in enumerate(studies_by_method_figures().items(), 1):

    rule:
        """The partitions side by side, and what is particular to some of the methods."""
        name:
            "method_figures" if number == 1 else f"method_figures_{number}"
        input:
            results=method_results,
            points=rules.prepare.output.points,
            record=rules.prepare.output.record,
            planned=when_planned,
        output:
            figure=drawn("Methods", *names),
        log:
            "{study}/steps/logs/method_figures.log",
        wildcard_constraints:
            study=one_of(studies),
        group:
            "results"
        conda:
            SHELL
        resources:
            **needs(600, row=300, cell=20),
        shell:
            job("method_figures", input="results points record", output="figure")


rule rings_partitions_figure:
    """The lesson's rings under every method."""
    input:
        results=collect(METHOD_RESULT, study=RINGS, method=methods_of(RINGS)),
        points=f"{RINGS}/steps/real/points.npz",
        planned=when_planned,
    output:
        figure=drawn("Methods", "rings_partitions"),
    log:
        "{study}/steps/logs/rings_partitions_figure.log",
    wildcard_constraints:
        study=one_of([LESSON]),
    group:
        "results"
    conda:
        SHELL
    resources:
        **needs(300),
    shell:
        job("rings_partitions_figure", input="results points", output="figure")
