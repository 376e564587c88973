# From a file to the rows that are clustered.

TABLE = "{study}/steps/table.parquet"
PREPARED = "{study}/steps/prepared.npz"


rule read_table:
    """The digest catches a changed file that has kept its date."""
    input:
        watched=source_file,
    output:
        table=TABLE,
        checksum=CHECKSUM,
    log:
        "{study}/steps/logs/read_table.log",
    wildcard_constraints:
        study=one_of(*PLAN.tables),
    group:
        "tables"
    conda:
        SHELL
    resources:
        **needs(400, cell=100),
    params:
        source=lambda wildcards: str(PLAN.source(wildcards.study)),
        digest=lambda wildcards: PLAN.checksum(wildcards.study),
        options=option(lambda study: study.reading()),
    shell:
        job("read_table", output="table checksum", params="source options")


rule prepare:
    """Choose the columns and scale them."""
    input:
        table=TABLE,
        start=start,
    output:
        prepared=PREPARED,
        record=RECORD,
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
        options=option(lambda study: study.preparing()),
    shell:
        job("prepare", input="table", output="prepared record", params="options")
