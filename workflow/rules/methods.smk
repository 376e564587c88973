# Would another method do better? Here {study} may also be the folder of the lesson's rings.

METHOD_PLAN = "{study}/steps/method_plan.json"
METHOD_RESULT = "{study}/steps/methods/{method}.npz"
COMPARISON = "{study}/steps/comparison.json"


rule plan_methods:
    """The number of clusters: from the recommendation, else from the silhouette."""
    input:
        points=rules.prepare.output.points,
        record=rules.prepare.output.record,
        awaited=after_decision,
    output:
        plan=METHOD_PLAN,
    log:
        "{study}/steps/logs/plan_methods.log",
    group:
        "methods"
    conda:
        SHELL
    resources:
        **needs(600, cell=20),
    params:
        k=setting(lambda study: study.k),
        recommended_k=recommended_k,
    shell:
        job("plan_methods", input="points record", output="plan", params="k recommended_k")


rule ring_inputs:
    """The rings, in the files that a study's rows have."""
    input:
        rings=f"{LESSON}/steps/rings.json",
    output:
        points="{study}/steps/real/points.npz",
        used="{study}/steps/used_rows.npy",
        truth="{study}/steps/truth.npy",
        plan=METHOD_PLAN,
    log:
        "{study}/steps/logs/ring_inputs.log",
    wildcard_constraints:
        study=one_of([RINGS]),
    group:
        "methods"
    conda:
        SHELL
    resources:
        **needs(200),
    shell:
        job("ring_inputs", input="rings", output="points used truth plan")


rule run_method:
    """One method, on a sample if the table is too large for it."""
    input:
        points="{study}/steps/real/points.npz",
        plan=METHOD_PLAN,
        awaited=after_decision,
    output:
        result=METHOD_RESULT,
    log:
        "{study}/steps/logs/methods/{method}.log",
    benchmark:
        "{study}/steps/benchmarks/{method}.tsv"
    wildcard_constraints:
        study=one_of(SETTINGS),
    group:
        "methods"
    conda:
        SHELL
    threads: method_threads
    resources:
        **needs(1500, row=500, cell=40),
    params:
        method_code=lambda wildcards: code_digest(METHOD_FILES[wildcards.method]),
        parameters=method_parameters,
        seed=SEED,
    shell:
        job(
            "run_method",
            input="points plan",
            output="result",
            params="parameters seed",
            wildcards="method",
        )


rule compare_methods:
    """Each method by several criteria, and each pair's agreement."""
    input:
        results=method_results,
        points="{study}/steps/real/points.npz",
        used="{study}/steps/used_rows.npy",
        truth="{study}/steps/truth.npy",
        plan=METHOD_PLAN,
    output:
        methods=reported("{study}/methods.csv", "methods_table", "Methods"),
        agreement="{study}/agreement.csv",
        labels="{study}/method_labels.csv",
        record=COMPARISON,
    log:
        "{study}/steps/logs/compare_methods.log",
    wildcard_constraints:
        study=one_of(SETTINGS),
    group:
        "methods"
    conda:
        SHELL
    resources:
        **needs(800, row=400, cell=20),
    params:
        seed=SEED,
    shell:
        job(
            "compare_methods",
            input="results points used truth plan",
            output="methods agreement labels record",
            params="seed",
        )
