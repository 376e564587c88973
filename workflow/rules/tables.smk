# From a file to the real and the shuffled points.

TABLE = "{study}/steps/table.parquet"
POINTS = "{study}/steps/{variant}/points.npz"


rule read_table:
    """The checksum catches a changed file that has kept its date."""
    input:
        watched=watched_file,
    output:
        table=TABLE,
    log:
        "{study}/steps/logs/read_table.log",
    wildcard_constraints:
        study=one_of(TABLES),
    group:
        "tables"
    conda:
        SHELL
    resources:
        **needs(400, cell=100),
    params:
        source=lambda wildcards: str(STUDIES[wildcards.study].path),
        checksum=lambda wildcards: checksum(wildcards.study),
        options=setting(lambda study: study.reading()),
    shell:
        job("read_table", output="table", params="options source")


rule prepare:
    """Choose the columns and scale them."""
    input:
        table=TABLE,
        nothing=redo_unfinished,
    output:
        points="{study}/steps/real/points.npz",
        used="{study}/steps/used_rows.npy",
        truth="{study}/steps/truth.npy",
        record="{study}/steps/preparation.json",
    log:
        "{study}/steps/logs/prepare.log",
    group:
        "tables"
    conda:
        SHELL
    threads: search_threads
    resources:
        **needs(600, row=300, cell=100, searches=True),
    params:
        options=setting(lambda study: study.preparing()),
    shell:
        job("prepare", input="table", output="points used truth record", params="options")


rule shuffle:
    """The reference: the same columns, with no relation between them."""
    input:
        real=rules.prepare.output.points,
    output:
        shuffled="{study}/steps/shuffled/points.npz",
    log:
        "{study}/steps/logs/shuffle.log",
    group:
        "tables"
    conda:
        SHELL
    resources:
        **needs(200, cell=30),
    params:
        seed=SEED,
        is_lesson=IS_LESSON,
    shell:
        job("shuffle", input="real", output="shuffled", params="seed is_lesson")
