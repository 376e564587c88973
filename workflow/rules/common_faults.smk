# Say why a job failed, and trust nothing that it left behind.


@cache
def unfinished_files():
    return recovery.unfinished_files(Path(".snakemake"), STUDIES)


def redo_unfinished(wildcards):
    """An empty input that every study has, since only input functions can reach the plan."""
    if workflow.is_main_process:
        workflow.dag.forcefiles.update(unfinished_files())
    return []


onerror:
    for cause in recovery.causes(path for job in workflow.scheduler.failed for path in job.log):
        print(cause, file=sys.stderr)
