# Each figure, as PNG and SVG.


rule answer_figure:
    """The groups of labels.csv."""
    input:
        prepared=PREPARED,
        grouping=GROUPING,
    output:
        figure=drawn("Answer", "answer"),
    log:
        "{study}/steps/logs/answer_figure.log",
    group:
        "results"
    conda:
        SHELL
    resources:
        **needs(600, row=100, cell=30),
    shell:
        job("answer_figure", input="prepared grouping", output="figure")


rule clusters_figure:
    """The clusters, real beside shuffled."""
    input:
        prepared=PREPARED,
        cuts=each_variant(CUT),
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
        variants=VARIANTS,
        seeding=SEEDING,
    shell:
        job("clusters_figure", input="prepared cuts", output="figure", params="variants seeding")


rule sweep_figure:
    """Clusters and noise at each setting, real beside shuffled."""
    input:
        sweep=rules.sweep_table.output.sweep,
        record=RECORD,
        cut=REAL_CUT,
    output:
        figure=drawn("Sweep", "sweep"),
    log:
        "{study}/steps/logs/sweep_figure.log",
    group:
        "results"
    conda:
        SHELL
    resources:
        **needs(400, row=30),
    shell:
        job("sweep_figure", input="sweep record cut", output="figure")


rule k_distance_figure:
    """The core distances in ascending order."""
    input:
        cuts=each_variant(CUT),
        record=RECORD,
    output:
        figure=drawn("Sweep", "k_distance"),
    log:
        "{study}/steps/logs/k_distance_figure.log",
    group:
        "results"
    conda:
        SHELL
    resources:
        **needs(400, row=80),
    shell:
        job("k_distance_figure", input="cuts record", output="figure")


rule baseline_figure:
    """Noise against random marking."""
    input:
        baseline=rules.baseline.output.baseline,
        record=RECORD,
    output:
        figure=drawn("Tests", "noise_baseline"),
    log:
        "{study}/steps/logs/baseline_figure.log",
    group:
        "results"
    conda:
        SHELL
    resources:
        **needs(400),
    shell:
        job("baseline_figure", input="baseline record", output="figure")


rule tests_figure:
    """Both tests against their null distributions."""
    input:
        separation=SEPARATION,
        dependence=DEPENDENCE,
    output:
        figure=drawn("Tests", "tests"),
    log:
        "{study}/steps/logs/tests_figure.log",
    group:
        "results"
    conda:
        SHELL
    resources:
        **needs(400),
    shell:
        job("tests_figure", input="separation dependence", output="figure")


rule rings_figure:
    """The rings under both methods, with both criteria."""
    input:
        rings=rules.rings.output.rings,
    output:
        figure=drawn("Methods", "rings"),
    log:
        "{study}/steps/logs/rings_figure.log",
    wildcard_constraints:
        study=one_of(PLAN.lesson),
    group:
        "results"
    conda:
        SHELL
    resources:
        **needs(400),
    shell:
        job("rings_figure", input="rings", output="figure")
