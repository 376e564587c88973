# Each figure, as PNG and SVG.


rule clusters_figure:
    """The clusters, real beside shuffled."""
    input:
        points=each_variant(POINTS),
        labels=at_shown_cell(CELL),
        record=rules.prepare.output.record,
        awaited=awaited_for_cell,
    output:
        figure=figure_files("clusters"),
    log:
        "{study}/steps/logs/clusters_figure.log",
    threads: 1
    resources:
        mem_mb=memory(500, 2),
    params:
        code=code("clusters_figure"),
        cell=shown_cell,
    shell:
        JOB
        + (
            "--points {input.points:q} --labels {input.labels:q} --record {input.record:q}"
            " --cell {params.cell:q} --figure {output.figure:q}"
        )


rule sweep_figure:
    """Clusters and noise at each setting, real beside shuffled."""
    input:
        sweep=rules.sweep_table.output.sweep,
        record=rules.prepare.output.record,
        awaited=awaited_for_cell,
    output:
        figure=figure_files("sweep"),
    log:
        "{study}/steps/logs/sweep_figure.log",
    threads: 1
    resources:
        mem_mb=300,
    params:
        code=code("sweep_figure"),
        cell=shown_cell,
    shell:
        JOB
        + (
            "--sweep {input.sweep:q} --record {input.record:q} --cell {params.cell:q}"
            " --figure {output.figure:q}"
        )


rule k_distance_figure:
    """The core distances in ascending order."""
    input:
        hierarchies=at_shown_cell(HIERARCHY),
        record=rules.prepare.output.record,
        awaited=awaited_for_cell,
    output:
        figure=figure_files("k_distance"),
    log:
        "{study}/steps/logs/k_distance_figure.log",
    threads: 1
    resources:
        mem_mb=memory(300, 1),
    params:
        code=code("k_distance_figure"),
        cell=shown_cell,
    shell:
        JOB
        + (
            "--hierarchies {input.hierarchies:q} --record {input.record:q}"
            " --cell {params.cell:q} --figure {output.figure:q}"
        )


rule baseline_figure:
    """Noise against random marking."""
    input:
        baseline=rules.baseline.output.baseline,
        record=rules.prepare.output.record,
    output:
        figure=figure_files("noise_baseline"),
    log:
        "{study}/steps/logs/baseline_figure.log",
    threads: 1
    resources:
        mem_mb=300,
    params:
        code=code("baseline_figure"),
    shell:
        JOB
        + ("--baseline {input.baseline:q} --record {input.record:q}" " --figure {output.figure:q}")


rule tests_figure:
    """Both tests against their null distributions."""
    input:
        separation="{study}/steps/separation.json",
        dependence="{study}/steps/dependence.json",
    output:
        figure=figure_files("tests"),
    log:
        "{study}/steps/logs/tests_figure.log",
    threads: 1
    resources:
        mem_mb=300,
    params:
        code=code("tests_figure"),
    shell:
        JOB
        + (
            "--separation {input.separation:q} --dependence {input.dependence:q}"
            " --figure {output.figure:q}"
        )


rule rings_figure:
    """The rings under both methods, with both criteria."""
    input:
        rings=rules.rings.output.rings,
    output:
        figure=figure_files("rings"),
    log:
        "{study}/steps/logs/rings_figure.log",
    wildcard_constraints:
        study=one_of([LESSON]),
    threads: 1
    resources:
        mem_mb=300,
    params:
        code=code("rings_figure"),
    shell:
        JOB + "--rings {input.rings:q} --figure {output.figure:q}"
