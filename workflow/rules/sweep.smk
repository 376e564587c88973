# Search once, then cut each cell in a job of its own.

DISTANCES = "{study}/steps/{variant}/distances"
HIERARCHY = "{study}/steps/{variant}/min_pts_{min_pts}.npz"
CELL = "{study}/cells/{variant}/eps_{eps}/min_pts_{min_pts}.npy"


rule distances:
    """A full matrix for a small table; for every table, the neighbour index."""
    input:
        points=POINTS,
        planned=when_planned,
    output:
        distances=directory(DISTANCES),
    log:
        "{study}/steps/logs/{variant}/distances.log",
    group:
        "sweep"
    conda:
        SHELL
    threads: search_threads
    resources:
        **needs(600, row=500, cell=50, searches=True),
    shell:
        job("distances", input="points", output="distances")


rule hierarchy:
    """Every eps at one MinPts."""
    input:
        distances=DISTANCES,
        points=POINTS,
        planned=when_planned,
    output:
        hierarchy=HIERARCHY,
    log:
        "{study}/steps/logs/{variant}/min_pts_{min_pts}.log",
    group:
        "sweep"
    conda:
        SHELL
    threads: search_threads
    resources:
        **needs(600, row=1000, cell=50, searches=True),
    shell:
        job("hierarchy", input="distances points", output="hierarchy", wildcards="min_pts")


rule cell:
    """DBSCAN at one setting."""
    input:
        hierarchy=HIERARCHY,
        planned=when_planned,
    output:
        labels=CELL,
    log:
        "{study}/steps/logs/{variant}/eps_{eps}_min_pts_{min_pts}.log",
    group:
        "sweep"
    conda:
        SHELL
    resources:
        **needs(150, row=80),
    shell:
        job("cell", input="hierarchy", output="labels", wildcards="eps")


checkpoint choose:
    """Recommend a setting, and derive the grid where the config gives none."""
    input:
        points=rules.prepare.output.points,
    output:
        choice="{study}/steps/choice.json",
    log:
        "{study}/steps/logs/choose.log",
    conda:
        SHELL
    threads: search_threads
    resources:
        **needs(600, row=1200, cell=50, searches=True),
    params:
        grid=setting(lambda study: study.model_dump(include={"eps", "min_pts"})),
    shell:
        job("choose", input="points", output="choice", params="grid")


rule sweep_table:
    """The counts of every cell."""
    input:
        cells=over_grid(CELL),
        hierarchies=over_grid(HIERARCHY),
        awaited=awaited_for_grid,
        planned=when_planned,
    output:
        sweep=reported("{study}/sweep.csv", "sweep_table", "Sweep"),
    log:
        "{study}/steps/logs/sweep_table.log",
    group:
        "sweep"
    conda:
        SHELL
    resources:
        **needs(200, row=60),
    params:
        grid=lambda wildcards: json.dumps(full_grid(wildcards.study)),
    shell:
        job("sweep_table", input="cells hierarchies", output="sweep", params="grid")
