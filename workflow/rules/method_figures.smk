# The figures of the compared methods. A rule's outputs cannot depend on its study, so each set of
# figures has a rule of its own.

for number, (names, studies) in enumerate(PLAN.by_method_figures().items(), 1):

    rule:
        """The partitions side by side, and what is particular to some of the methods."""
        name:
            "method_figures" if number == 1 else f"method_figures_{number}"
        input:
            results=method_results,
            prepared=PREPARED,
        output:
            figure=drawn("Methods", *names),
        log:
            "{study}/steps/logs/method_figures.log",
        wildcard_constraints:
            study=one_of(*studies),
        group:
            "results"
        conda:
            SHELL
        resources:
            **needs(600, row=300, cell=20),
        shell:
            job("method_figures", input="results prepared", output="figure")


rule rings_partitions_figure:
    """The lesson's rings under every method."""
    input:
        results=collect(METHOD_RESULT, study=PLAN.rings, method=PLAN.config.lesson.compared),
        prepared=PREPARED.format(study=PLAN.rings),
    output:
        figure=drawn("Methods", "rings_partitions"),
    log:
        "{study}/steps/logs/rings_partitions_figure.log",
    wildcard_constraints:
        study=one_of(PLAN.lesson),
    group:
        "results"
    conda:
        SHELL
    resources:
        **needs(400),
    shell:
        job("rings_partitions_figure", input="results prepared", output="figure")
