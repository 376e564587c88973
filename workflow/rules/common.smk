# What every rule shares. The wildcard {study} is a study's folder, such as results/lesson.

import json
import re
import sys
from functools import cache

from densweep.errors import BAD_INPUT, InputError
from densweep.study.config import load_config
from densweep.study.digests import code_digest, file_digest
from densweep.study.layout import FIGURE_FORMATS

try:
    CONFIG = load_config(config)
except InputError as error:
    print(f"{BAD_INPUT}in the configuration, {error}", file=sys.stderr)
    sys.exit(2)

STUDIES = {study.folder: study for study in CONFIG.named().values()}
LESSON = CONFIG.lesson.folder
TABLES = [table.folder for table in CONFIG.tables.values()]
ENABLED = [LESSON] * CONFIG.lesson.enabled + TABLES

# A rule runs the script of its own name, with this interpreter even if it is not on the PATH.
PYTHON, SCRIPTS = sys.executable, str(ROOT / "scripts")
JOB = "{PYTHON:q} -P {SCRIPTS:q}/{rule}.py --log {log:q} "


def one_of(folders):
    return "|".join(map(re.escape, folders)) or "(?!)"


wildcard_constraints:
    study=one_of(STUDIES),
    variant="real|shuffled",
    eps=r"\d[0-9.e+-]*",
    min_pts=r"[1-9]\d*",
    test="separation|dependence",


def code(script):
    """As a param, this reruns a rule when its script, or a module that it imports, is edited."""
    return code_digest(ROOT / "scripts" / f"{script}.py")


def setting(read):
    """A param that holds `read(study)` as JSON."""
    return lambda wildcards: json.dumps(read(STUDIES[wildcards.study]))


SEED = setting(lambda study: study.seed)
IS_LESSON = setting(lambda study: study is CONFIG.lesson)


@cache
def checksum(study):
    return "none" if study == LESSON else file_digest(STUDIES[study].path)


def watched_file(wildcards):
    """Snakemake would take braces in a file's name for wildcards."""
    path = str(STUDIES[wildcards.study].path)
    return [] if "{" in path else path


def search_threads(wildcards):
    """A small table is done sooner with one thread for each of many jobs."""
    study = STUDIES[wildcards.study]
    size = 40 * study.candidates if study is CONFIG.lesson else study.path.stat().st_size
    return 1 if size < 250_000 else 16


def memory(base_mb, times_input):
    return lambda wildcards, input, attempt: int(attempt * (base_mb + times_input * input.size_mb))


def outcome(checkpoint, study):
    """What a checkpoint wrote. Asking for it makes a rule wait for that checkpoint."""
    return json.loads(Path(checkpoint.get(study=study).output[0]).read_bytes())


def grid(study):
    given = {"eps": STUDIES[study].eps, "min_pts": STUDIES[study].min_pts}
    return given if all(given.values()) else outcome(checkpoints.choose, study)["grid"]


def shown(study):
    """The cell that is drawn and examined: the focus, else the recommendation, else an example."""
    return dict(STUDIES[study].focus or outcome(checkpoints.decide, study)["shown"])


# A rule whose params come from a checkpoint must list it among its inputs.
def awaited_for_cell(wildcards):
    is_known = STUDIES[wildcards.study].focus
    return [] if is_known else checkpoints.decide.get(study=wildcards.study).output


def awaited_for_grid(wildcards):
    study = STUDIES[wildcards.study]
    is_known = (study.eps and study.min_pts) or wildcards.get("test") == "separation"
    return [] if is_known else checkpoints.choose.get(study=wildcards.study).output


def shown_cell(wildcards):
    return json.dumps(shown(wildcards.study))


def at_shown_cell(pattern, variant=None):
    """An input: the files of the shown cell, for one variant or for each."""
    return lambda wildcards: collect(
        pattern,
        study=wildcards.study,
        variant=variant or STUDIES[wildcards.study].variants,
        **shown(wildcards.study),
    )


def if_tested(study, *items):
    return list(items) if STUDIES[study].replicates else []


def if_lesson(pattern):
    return lambda wildcards: [pattern.format(study=LESSON)] if wildcards.study == LESSON else []


def batches(wildcards):
    """Always whole batches, so that asking for more replicates reuses every finished one."""
    firsts = range(1, STUDIES[wildcards.study].replicates + 1, BATCH)
    return [DRAWS.format(**wildcards, first=first, last=first + BATCH - 1) for first in firsts]


def tested_grid(wildcards):
    return json.dumps(grid(wildcards.study) if wildcards.test == "dependence" else {})


def stage_results(wildcards):
    names = ["preparation", "choice", "decision", "explanation", "baseline"]
    names += if_tested(wildcards.study, "separation", "dependence", "stability")
    return [f"{wildcards.study}/steps/{name}.json" for name in names]


def model_reading(study):
    return {} if study is CONFIG.lesson else study.reading() | {"suffix": study.path.suffix.lower()}


def each_variant(pattern):
    return lambda wildcards: collect(
        pattern, study=wildcards.study, variant=STUDIES[wildcards.study].variants
    )


def full_grid(study):
    return {"variant": STUDIES[study].variants, **grid(study)}


def over_grid(pattern):
    """An input: the files of every cell, in the order of the grid's product."""

    def files(wildcards):
        axes = full_grid(wildcards.study)
        used = {key: values for key, values in axes.items() if f"{{{key}}}" in pattern}
        return collect(pattern, study=wildcards.study, **used)

    return files


FIGURE = "{study}/figures/{name}.{suffix}"
TABLE_FIGURES = ["clusters", "sweep", "k_distance", "noise_baseline"]
LESSON_FIGURES = [*TABLE_FIGURES, "rings"]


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
