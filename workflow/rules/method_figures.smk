# The figures of the compared methods.


rule method_figure:
    """A figure of the methods on a study's rows, or on the lesson's rings."""
    input:
        results=lambda wildcards: (
            collect(METHOD_RESULT, study=RINGS, method=methods_of(RINGS))
            if wildcards.name == "rings_partitions"
            else method_results()(wildcards)
        ),
        points=lambda wildcards: (
            f"{RINGS if wildcards.name== 'rings_partitions' else wildcards.study}/steps/real/points.npz"
        ),
        record=lambda wildcards: (
            []
            if wildcards.name == "rings_partitions"
            else f"{wildcards.study}/steps/preparation.json"
        ),
    output:
        figure=figure_files("{name}"),
    log:
        "{study}/steps/logs/{name}_figure.log",
    wildcard_constraints:
        name=one_of([*METHOD_FIGURES, "rings_partitions"]),
    threads: 1
    resources:
        mem_mb=memory(500, 2),
    params:
        code=code("method_figure"),
    shell:
        JOB
        + (
            "--results {input.results:q} --points {input.points:q} --record {input.record:q}"
            " --figure {output.figure:q}"
        )
