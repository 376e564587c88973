# Search once, then cut each cell in a job of its own.

DISTANCES = "{study}/steps/{variant}/distances"
HIERARCHY = "{study}/steps/{variant}/min_pts_{min_pts}.npz"
CELL = "{study}/cells/{variant}/eps_{eps}/min_pts_{min_pts}.npy"


rule distances:
    """A full matrix for a small table; for every table, the neighbour index."""
    input:
        points=POINTS,
    output:
        distances=directory(DISTANCES),
    log:
        "{study}/steps/logs/{variant}/distances.log",
    threads: search_threads
    resources:
        mem_mb=memory(600, 40),
    params:
        code=code("distances"),
    shell:
        JOB
        + (
            "--points {input.points:q} --distances {output.distances:q}"
            " --cells {wildcards.study:q}/cells/{wildcards.variant}"
        )


rule hierarchy:
    """Every eps at one MinPts."""
    input:
        distances=DISTANCES,
        points=POINTS,
    output:
        hierarchy=HIERARCHY,
    log:
        "{study}/steps/logs/{variant}/min_pts_{min_pts}.log",
    threads: search_threads
    resources:
        mem_mb=memory(600, 40),
    params:
        code=code("hierarchy"),
    shell:
        JOB
        + (
            "--distances {input.distances:q} --points {input.points:q}"
            " --hierarchy {output.hierarchy:q} --min-pts {wildcards.min_pts}"
        )


rule cell:
    """DBSCAN at one setting."""
    input:
        hierarchy=HIERARCHY,
    output:
        labels=CELL,
    log:
        "{study}/steps/logs/{variant}/eps_{eps}_min_pts_{min_pts}.log",
    threads: 1
    resources:
        mem_mb=memory(100, 3),
    params:
        code=code("cell"),
    shell:
        JOB + "--hierarchy {input.hierarchy:q} --labels {output.labels:q} --eps {wildcards.eps}"


checkpoint choose:
    """Recommend a setting, and derive the grid where the config gives none."""
    input:
        points=rules.prepare.output.points,
    output:
        choice="{study}/steps/choice.json",
    log:
        "{study}/steps/logs/choose.log",
    threads: search_threads
    resources:
        mem_mb=memory(600, 60),
    params:
        code=code("choose"),
        grid=setting(lambda study: study.model_dump(include={"eps", "min_pts"})),
    shell:
        JOB + "--points {input.points:q} --grid {params.grid:q} --choice {output.choice:q}"


rule sweep_table:
    """The counts of every cell."""
    input:
        cells=over_grid(CELL),
        hierarchies=over_grid(HIERARCHY),
        awaited=awaited_for_grid,
    output:
        sweep="{study}/sweep.csv",
    log:
        "{study}/steps/logs/sweep_table.log",
    threads: 1
    resources:
        mem_mb=memory(200, 0.5),
    params:
        code=code("sweep_table"),
        grid=lambda wildcards: json.dumps(full_grid(wildcards.study)),
    shell:
        JOB
        + (
            "--cells {input.cells:q} --hierarchies {input.hierarchies:q}"
            " --grid {params.grid:q} --sweep {output.sweep:q}"
        )
