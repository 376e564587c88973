# How a rule runs its script, and what it asks a cluster for.

# In a command, these paths would rerun every job once the checkout had moved.
os.environ.update(DENSWEEP_PYTHON=sys.executable, DENSWEEP_SCRIPTS=str(ROOT / "scripts"))
RUN = '"$DENSWEEP_PYTHON" -P -m densweep.study.job'
SHELL = str(ROOT / "workflow" / "envs" / "shell.yaml")


def job(script, **names):
    """The command that gives each named input, output, param or wildcard to the script's `main`.

    It ends in a digest, so that an edit to the script, or to what it imports, reruns the rule.
    """
    words = [RUN, f'"$DENSWEEP_SCRIPTS/{script}.py"', "--log {log:q}"]
    for kind, listed in names.items():
        joint = " " if kind in ("input", "output") else "="
        words += [
            f"--{name.replace('_', '-')}{joint}{{{kind}.{name}:q}}" for name in listed.split()
        ]
    return " ".join([*words, "#", code_digest(ROOT / "scripts" / f"{script}.py")])


def table_size(wildcards):
    study = SETTINGS[wildcards.study]
    is_lesson = study is CONFIG.lesson
    return Size(study.candidates, 10 * study.candidates) if is_lesson else size_of(study.path)


def search_threads(wildcards):
    """A small table is done sooner with one thread for each of many jobs."""
    return 1 if table_size(wildcards).is_small else 16


def needs(base_mb, **growth):
    cost = Cost(base_mb, **growth)
    return {
        "mem_mb": lambda wildcards, attempt: cost.mem_mb(table_size(wildcards), attempt),
        "runtime": lambda wildcards, attempt: cost.minutes(table_size(wildcards), attempt),
    }


class Forgetful(dict):
    def __setitem__(self, key, value):
        pass


def when_planned(wildcards):
    """An empty input that, on a cluster, holds a job back until its whole group is known.

    A group that grew while it ran would be submitted twice. Snakemake also caches groups across
    checkpoints with stale lists of their jobs, and then loses some; so its cache is switched off.
    """
    if workflow.is_main_process and workflow.non_local_exec:
        workflow.dag.group_job_factory.cache = Forgetful()
        checkpoints.decide.get(study=wildcards.study)
    return []
