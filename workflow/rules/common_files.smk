# Lists of files that depend on the kind of study.

FIGURE = "{study}/figures/{name}.{suffix}"
TABLE_FIGURES = ["clusters", "sweep", "k_distance", "noise_baseline"]
LESSON_FIGURES = [*TABLE_FIGURES, "rings"]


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
    return [] if "{" in path else path


def batches(wildcards):
    """Always whole batches, so that asking for more replicates reuses every finished one."""
    firsts = range(1, STUDIES[wildcards.study].replicates + 1, BATCH)
    return [DRAWS.format(**wildcards, first=first, last=first + BATCH - 1) for first in firsts]


def stage_results(wildcards):
    names = ["preparation", "choice", "decision", "explanation", "baseline"]
    names += if_tested(wildcards.study, "separation", "dependence", "stability")
    return [f"{wildcards.study}/steps/{name}.json" for name in names]


def figure_files(name):
    return collect(FIGURE, name=name, suffix=FIGURE_FORMATS, allow_missing=True)


def study_figures(studies, suffix=FIGURE_FORMATS):
    return [
        FIGURE.format(study=study, name=name, suffix=each)
        for study in studies
        for name in (LESSON_FIGURES if study == LESSON else TABLE_FIGURES)
        + if_tested(study, "tests")
        for each in suffix
    ]
