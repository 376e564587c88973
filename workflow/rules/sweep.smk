# Search once, then cut each cell in a job of its own.

INDEX = "{study}/steps/{variant}/index.npz"
HIERARCHY = "{study}/steps/{variant}/min_pts_{min_pts}.npz"
CELL = "{study}/cells/{variant}/eps_{eps}/min_pts_{min_pts}.npy"
CUT = "{study}/steps/{variant}/cut.npz"
REAL_INDEX, REAL_CUT = (each.replace("{variant}", "real") for each in (INDEX, CUT))
GROUPING = "{study}/steps/grouping.npz"
DECISION = "{study}/steps/decision.json"


rule search:
    """Every row's neighbours. The later rules read this index."""
    input:
        prepared=PREPARED,
    output:
        index=INDEX,
    log:
        "{study}/steps/logs/{variant}/search.log",
    group:
        "tables"
    conda:
        SHELL
    threads: search_threads
    resources:
        **needs(600, row=600, cell=50, searches=True),
    params:
        seeding=SEEDING,
    shell:
        job("search", input="prepared", output="index", params="seeding", wildcards="variant")


checkpoint choose:
    """Shortlist settings, and derive the grid where the config gives none."""
    input:
        prepared=PREPARED,
        index=REAL_INDEX,
    output:
        shortlist="{study}/steps/shortlist.json",
    log:
        "{study}/steps/logs/choose.log",
    conda:
        SHELL
    threads: search_threads
    resources:
        **needs(600, row=1500, cell=50, searches=True),
    params:
        eps=option(lambda study: study.eps),
        min_pts=option(lambda study: study.min_pts),
    shell:
        job("choose", input="prepared index", output="shortlist", params="eps min_pts")


rule hierarchy:
    """Every eps at one MinPts."""
    input:
        prepared=PREPARED,
        index=INDEX,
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
        **needs(600, row=1200, cell=50, searches=True),
    params:
        seeding=SEEDING,
    shell:
        job(
            "hierarchy",
            input="prepared index",
            output="hierarchy",
            params="seeding",
            wildcards="variant min_pts",
        )


rule cell:
    """DBSCAN at one setting."""
    input:
        hierarchy=HIERARCHY,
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


rule sweep_table:
    """The counts of every cell."""
    input:
        cells=over_grid(CELL),
        hierarchies=over_grid(HIERARCHY),
    output:
        sweep=reported("{study}/sweep.csv", "sweep_table", "Sweep"),
    log:
        "{study}/steps/logs/sweep_table.log",
    group:
        "sweep"
    conda:
        SHELL
    resources:
        **needs(200, row=100),
    params:
        variants=VARIANTS,
        grid=whole_grid,
    shell:
        job("sweep_table", input="cells hierarchies", output="sweep", params="variants grid")


rule cut:
    """DBSCAN at the setting that is drawn and examined."""
    input:
        prepared=PREPARED,
        index=INDEX,
        decision=only_if(lambda study: not study.focus, DECISION),
    output:
        cut=CUT,
    log:
        "{study}/steps/logs/{variant}/cut.log",
    group:
        "methods"
    conda:
        SHELL
    threads: search_threads
    resources:
        **needs(600, row=1200, cell=50, searches=True),
    params:
        focus=FOCUS,
        seeding=SEEDING,
    shell:
        job(
            "cut",
            input="prepared index decision",
            output="cut",
            params="focus seeding",
            wildcards="variant",
        )
