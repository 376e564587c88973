# What the rules share. The wildcard {study} is a study's folder, such as results/lesson.

import json
import re
import sys
from functools import cache, partial

from densweep.errors import BAD_INPUT, InputError
from densweep.methods.shared.registry import FILES as METHOD_FILES
from densweep.pipeline import hooks
from densweep.pipeline.digests import code_digest
from densweep.pipeline.jobs.command import job_command
from densweep.pipeline.needs import Cost
from densweep.pipeline.plan import CHECKSUM, RECORD, Plan
from densweep.pipeline.snakemake_internals import module_prefix
from densweep.study.layout import FIGURE_FORMATS, PLACES, SWEEP_FIGURES

try:
    PLAN = Plan(config, module_prefix(workflow))
    if Path(str(workflow.basedir)) == ROOT:  # in another workflow, a rule may make a table
        PLAN.config.require_files()
except InputError as error:
    print(f"{BAD_INPUT}in the configuration, {error}", file=sys.stderr)
    sys.exit(2)

SHELL = str(ROOT / "workflow" / "envs" / "shell.yaml")
FIGURE = "{study}/figures/{name}.{suffix}"
job = partial(job_command, ROOT / "scripts")
start_once = cache(partial(hooks.before_planning, workflow, PLAN))


def one_of(*folders):
    return "|".join(map(re.escape, folders)) or "(?!)"


wildcard_constraints:
    study=one_of(*PLAN.studies),
    variant="real|shuffled",
    eps=r"\d[0-9.e+-]*",
    min_pts=r"[1-9]\d*",
    method=one_of(*METHOD_FILES),
    bundle=r"\d+",
    test="separation|dependence",


# Resources


def needs(base_mb, **growth):
    cost = Cost(base_mb, **growth)
    return {
        "mem_mb": lambda wildcards, attempt: cost.mem_mb(PLAN.size(wildcards.study), attempt),
        "runtime": lambda wildcards, attempt: cost.minutes(PLAN.size(wildcards.study), attempt),
    }


def search_threads(wildcards):
    return PLAN.threads(wildcards.study)


# Params, which reach a script as JSON


def option(read):
    return lambda wildcards: json.dumps(read(PLAN[wildcards.study]))


SEED = option(lambda study: study.seed)
SEEDING = option(lambda study: study.seeding)
VARIANTS = option(lambda study: study.variants)
SHOW = option(lambda study: getattr(study, "show", []))
FOCUS = option(lambda study: study.setting_in_focus)


def given_k(wildcards):
    return json.dumps(PLAN.k(wildcards.study))


def grid(study):
    """Where the config gives none, asking for it makes a rule wait for the checkpoint."""
    if given := PLAN.given_grid(study):
        return given
    return json.loads(Path(checkpoints.choose.get(study=study).output[0]).read_bytes())["grid"]


def whole_grid(wildcards):
    return json.dumps(grid(wildcards.study))


def tested_grid(wildcards):
    return whole_grid(wildcards) if wildcards.test == "dependence" else "null"


# Inputs


def start(wildcards):
    """No file. A module's `onstart` is never called, but its input functions are."""
    start_once()
    return []


def source_file(wildcards):
    """Snakemake would take braces in a file's name for wildcards."""
    path = str(PLAN.source(wildcards.study))
    return [] if "{" in path else local(path)


def only_if(holds, pattern):
    return lambda wildcards: pattern.format(**wildcards) if holds(PLAN[wildcards.study]) else []


if_tested = partial(only_if, lambda study: study.replicates)
if_lesson = partial(only_if, lambda study: study is PLAN.config.lesson)


def each_variant(pattern):
    return lambda wildcards: collect(
        pattern, study=wildcards.study, variant=PLAN[wildcards.study].variants
    )


def over_grid(pattern):
    """The files of every cell, in the order of the grid's product."""

    def files(wildcards):
        axes = {"variant": PLAN[wildcards.study].variants, **grid(wildcards.study)}
        used = {key: values for key, values in axes.items() if f"{{{key}}}" in pattern}
        return collect(pattern, study=wildcards.study, **used)

    return files


def source_of_tested_grid(wildcards):
    """A rule whose params come from a checkpoint must list it among its inputs."""
    is_derived = wildcards.test == "dependence" and not PLAN.given_grid(wildcards.study)
    return checkpoints.choose.get(study=wildcards.study).output if is_derived else []


def places_if_map(wildcards):
    """Where the table's columns decide whether it is a map, this waits for the checkpoint."""
    if PLAN.is_metric_open(wildcards.study):
        checkpoints.choose.get(study=wildcards.study)
    return f"{wildcards.study}/{PLACES}" if PLAN.is_map(wildcards.study) else []


def draw_files(wildcards, batches):
    return [DRAWS.format(**wildcards, first=first, last=last) for first, last in batches]


def method_results(wildcards):
    return collect(METHOD_RESULT, study=wildcards.study, method=PLAN[wildcards.study].compared)


# Outputs, each with its place in `snakemake --report`


def reported(path, caption, category):
    """`caption` names a file in workflow/report."""
    return report(
        path,
        caption=str(ROOT / "workflow" / "report" / f"{caption}.rst"),
        category=category,
        subcategory=lambda wildcards: PLAN.names[wildcards.study],
    )


def drawn(category, *names):
    """The files of these figures. The report takes the PNG, which it can preview."""
    return [
        reported(path, f"{name}_figure", category) if path.endswith(".png") else path
        for name in names
        for path in collect(FIGURE, name=name, suffix=FIGURE_FORMATS, allow_missing=True)
    ]
