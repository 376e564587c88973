# Would another method do better? Here {study} may also be the folder of the lesson's rings.

METHOD_RESULT = "{study}/steps/methods/{method}.npz"
COMPARISON = "{study}/steps/comparison.json"


rule ring_inputs:
    """The rings, prepared as a study's rows are."""
    input:
        rings=f"{PLAN.lesson}/steps/rings.json",
    output:
        prepared=PREPARED,
    log:
        "{study}/steps/logs/ring_inputs.log",
    wildcard_constraints:
        study=one_of(PLAN.rings),
    group:
        "methods"
    conda:
        SHELL
    resources:
        **needs(400),
    shell:
        job("ring_inputs", input="rings", output="prepared")


rule run_method:
    """One method, on a sample if the table is too large for it."""
    input:
        prepared=PREPARED,
        cut=lambda wildcards: (
            REAL_CUT if wildcards.method == "dbscan" and wildcards.study != PLAN.rings else []
        ),
    output:
        result=METHOD_RESULT,
    log:
        "{study}/steps/logs/methods/{method}.log",
    benchmark:
        "{study}/steps/benchmarks/{method}.tsv"
    wildcard_constraints:
        study=one_of(*PLAN.studies, PLAN.rings),
    group:
        "methods"
    conda:
        SHELL
    resources:
        **needs(1500, row=500, cell=40),
    params:
        method_code=lambda wildcards: code_digest(METHOD_FILES[wildcards.method]),
        parameters=lambda wildcards: json.dumps(PLAN.parameters(**wildcards)),
        k=given_k,
        seed=SEED,
    shell:
        job(
            "run_method",
            input="prepared cut",
            output="result",
            params="parameters k seed",
            wildcards="method",
        )


rule compare_methods:
    """Each method by several criteria, and each pair's agreement."""
    input:
        results=method_results,
        prepared=PREPARED,
    output:
        tables=[
            reported("{study}/methods.csv", "methods_table", "Methods"),
            "{study}/agreement.csv",
            "{study}/method_labels.csv",
        ],
        comparison=COMPARISON,
    log:
        "{study}/steps/logs/compare_methods.log",
    wildcard_constraints:
        study=one_of(*PLAN.studies, PLAN.rings),
    group:
        "methods"
    conda:
        SHELL
    resources:
        **needs(800, row=400, cell=20),
    params:
        k=given_k,
        seed=SEED,
    shell:
        job(
            "compare_methods",
            input="results prepared",
            output="tables comparison",
            params="k seed",
        )
