# Each figure, as PNG and SVG.


rule clusters_figure:
    """The clusters, real beside shuffled."""
    input:
        points=each_variant(POINTS),
        labels=at_shown_cell(CELL),
        record=rules.prepare.output.record,
        awaited=awaited_for_cell,
        planned=when_planned,
    output:
        figure=drawn("Clusters", "clusters"),
    log:
        "{study}/steps/logs/clusters_figure.log",
    group:
        "results"
    conda:
        SHELL
    resources:
        **needs(600, row=100, cell=30),
    params:
        cell=shown_cell,
    shell:
        job("clusters_figure", input="points labels record", output="figure", params="cell")


rule sweep_figure:
    """Clusters and noise at each setting, real beside shuffled."""
    input:
        sweep=rules.sweep_table.output.sweep,
        record=rules.prepare.output.record,
        awaited=awaited_for_cell,
        planned=when_planned,
    output:
        figure=drawn("Sweep", "sweep"),
    log:
        "{study}/steps/logs/sweep_figure.log",
    group:
        "results"
    conda:
        SHELL
    resources:
        **needs(300),
    params:
        cell=shown_cell,
    shell:
        job("sweep_figure", input="sweep record", output="figure", params="cell")


rule k_distance_figure:
    """The core distances in ascending order."""
    input:
        hierarchies=at_shown_cell(HIERARCHY),
        record=rules.prepare.output.record,
        awaited=awaited_for_cell,
        planned=when_planned,
    output:
        figure=drawn("Sweep", "k_distance"),
    log:
        "{study}/steps/logs/k_distance_figure.log",
    group:
        "results"
    conda:
        SHELL
    resources:
        **needs(300, row=60),
    params:
        cell=shown_cell,
    shell:
        job("k_distance_figure", input="hierarchies record", output="figure", params="cell")


rule baseline_figure:
    """Noise against random marking."""
    input:
        baseline=rules.baseline.output.baseline,
        record=rules.prepare.output.record,
        planned=when_planned,
    output:
        figure=drawn("Tests", "noise_baseline"),
    log:
        "{study}/steps/logs/baseline_figure.log",
    group:
        "results"
    conda:
        SHELL
    resources:
        **needs(300),
    shell:
        job("baseline_figure", input="baseline record", output="figure")


rule tests_figure:
    """Both tests against their null distributions."""
    input:
        separation="{study}/steps/separation.json",
        dependence="{study}/steps/dependence.json",
        planned=when_planned,
    output:
        figure=drawn("Tests", "tests"),
    log:
        "{study}/steps/logs/tests_figure.log",
    group:
        "results"
    conda:
        SHELL
    resources:
        **needs(300),
    shell:
        job("tests_figure", input="separation dependence", output="figure")


rule rings_figure:
    """The rings under both methods, with both criteria."""
    input:
        rings=rules.rings.output.rings,
        planned=when_planned,
    output:
        figure=drawn("Methods", "rings"),
    log:
        "{study}/steps/logs/rings_figure.log",
    wildcard_constraints:
        study=one_of([LESSON]),
    group:
        "results"
    conda:
        SHELL
    resources:
        **needs(300),
    shell:
        job("rings_figure", input="rings", output="figure")
