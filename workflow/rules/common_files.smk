# Lists of files that depend on the kind of study.

FIGURE = "{study}/figures/{name}.{suffix}"
LESSON_FIGURES = [*SWEEP_FIGURES, "rings"]


def if_tested(study, *items):
    return list(items) if STUDIES[study].replicates else []


def if_lesson(pattern):
    return lambda wildcards: [pattern.format(study=LESSON)] if wildcards.study == LESSON else []


def each_variant(pattern):
    return lambda wildcards: collect(
        pattern, study=wildcards.study, variant=STUDIES[wildcards.study].variants
    )


def watched_file(wildcards):
    """Snakemake would take braces in a file's name for wildcards."""
    path = str(STUDIES[wildcards.study].path)
    return [] if "{" in path else local(path)


def batches(wildcards):
    """Always whole batches, so that asking for more replicates reuses every finished one."""
    firsts = range(1, STUDIES[wildcards.study].replicates + 1, BATCH)
    return [DRAWS.format(**wildcards, first=first, last=first + BATCH - 1) for first in firsts]


def bundles(wildcards):
    numbers = range(len(batches(wildcards)[::BUNDLE]))
    return collect(
        rules.bundle_nulls.output, study=wildcards.study, test=wildcards.test, bundle=numbers
    )


def stage_results(wildcards):
    names = ["preparation", "choice", "decision", "explanation", "baseline"]
    names += if_tested(wildcards.study, "separation", "dependence", "stability")
    names += ["comparison"] if methods_of(wildcards.study) else []
    return [f"{wildcards.study}/steps/{name}.json" for name in names]


def figure_files(name):
    return collect(FIGURE, name=name, suffix=FIGURE_FORMATS, allow_missing=True)


def study_figures(study, suffix):
    names = layout.figure_names(**STUDIES[study].kind)
    return collect(FIGURE, study=study, name=names, suffix=suffix)


def study_results(studies):
    return [
        f"{study}/{name}"
        for study in studies
        for name in layout.result_names(**STUDIES[study].kind)
    ]
