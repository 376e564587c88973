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
    threads: 1
    resources:
        mem_mb=memory(400, 12),
    params:
        code=code("read_table"),
        path=lambda wildcards: str(STUDIES[wildcards.study].path),
        checksum=lambda wildcards: checksum(wildcards.study),
        options=setting(lambda study: study.reading()),
    shell:
        JOB + "--options {params.options:q} --table {output.table:q} --source={params.path:q}"


rule prepare:
    """Choose the columns and scale them."""
    input:
        table=TABLE,
    output:
        points="{study}/steps/real/points.npz",
        used="{study}/steps/used_rows.npy",
        truth="{study}/steps/truth.npy",
        record="{study}/steps/preparation.json",
    log:
        "{study}/steps/logs/prepare.log",
    threads: search_threads
    resources:
        mem_mb=memory(600, 20),
    params:
        code=code("prepare"),
        options=setting(lambda study: study.preparing()),
    shell:
        JOB
        + (
            "--table {input.table:q} --options {params.options:q} --points {output.points:q}"
            " --used {output.used:q} --truth {output.truth:q} --record {output.record:q}"
        )


rule shuffle:
    """The reference: the same columns, with no relation between them."""
    input:
        real=rules.prepare.output.points,
    output:
        shuffled="{study}/steps/shuffled/points.npz",
    log:
        "{study}/steps/logs/shuffle.log",
    threads: 1
    resources:
        mem_mb=memory(200, 3),
    params:
        code=code("shuffle"),
        seed=SEED,
        is_lesson=IS_LESSON,
    shell:
        JOB
        + (
            "--real {input.real:q} --seed {params.seed:q} --is-lesson {params.is_lesson:q}"
            " --shuffled {output.shuffled:q}"
        )
