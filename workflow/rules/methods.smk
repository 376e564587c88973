# Would another method do better? Here {study} may also be the folder of the lesson's rings.

METHOD_PLAN = "{study}/steps/method_plan.json"
METHOD_RESULT = "{study}/steps/methods/{method}.npz"
COMPARISON = "{study}/steps/comparison.json"


rule plan_methods:
    """The number of clusters: from the recommendation, else from the silhouette."""
    input:
        points=rules.prepare.output.points,
        record=rules.prepare.output.record,
        decision="{study}/steps/decision.json",
    output:
        plan=METHOD_PLAN,
    log:
        "{study}/steps/logs/plan_methods.log",
    threads: 1
    resources:
        mem_mb=memory(500, 2),
    params:
        code=code("plan_methods"),
        k=setting(lambda study: study.k),
    shell:
        JOB
        + (
            "--points {input.points:q} --record {input.record:q} --decision {input.decision:q}"
            " --k {params.k:q} --plan {output.plan:q}"
        )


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
    threads: 1
    resources:
        mem_mb=200,
    params:
        code=code("ring_inputs"),
    shell:
        JOB
        + (
            "--rings {input.rings:q} --points {output.points:q} --used {output.used:q}"
            " --truth {output.truth:q} --plan {output.plan:q}"
        )


rule run_method:
    """One method, on a sample if the table is too large for it."""
    input:
        points="{study}/steps/real/points.npz",
        plan=METHOD_PLAN,
    output:
        result=METHOD_RESULT,
    log:
        "{study}/steps/logs/methods/{method}.log",
    benchmark:
        "{study}/steps/benchmarks/{method}.tsv"
    wildcard_constraints:
        study=one_of(SETTINGS),
    threads: search_threads
    resources:
        mem_mb=memory(1500, 10),
    params:
        code=code("run_method"),
        method_code=lambda wildcards: code_digest(METHOD_FILES[wildcards.method]),
        parameters=lambda wildcards: json.dumps(methods_of(wildcards.study)[wildcards.method]),
        seed=SEED,
    shell:
        JOB
        + (
            "--points {input.points:q} --plan {input.plan:q} --parameters {params.parameters:q}"
            " --seed {params.seed:q} --result {output.result:q} --method {wildcards.method}"
        )


rule compare_methods:
    """Each method by several criteria, and each pair's agreement."""
    input:
        results=method_results(),
        points="{study}/steps/real/points.npz",
        used="{study}/steps/used_rows.npy",
        truth="{study}/steps/truth.npy",
        plan=METHOD_PLAN,
    output:
        methods="{study}/methods.csv",
        agreement="{study}/agreement.csv",
        labels="{study}/method_labels.csv",
        record=COMPARISON,
    log:
        "{study}/steps/logs/compare_methods.log",
    wildcard_constraints:
        study=one_of(SETTINGS),
    threads: 1
    resources:
        mem_mb=memory(700, 6),
    params:
        code=code("compare_methods"),
        seed=SEED,
    shell:
        JOB
        + (
            "--results {input.results:q} --points {input.points:q} --used {input.used:q}"
            " --truth {input.truth:q} --plan {input.plan:q} --seed {params.seed:q}"
            " --methods {output.methods:q} --agreement {output.agreement:q}"
            " --labels {output.labels:q} --record {output.record:q}"
        )
