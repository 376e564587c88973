# Which cells a study has. Where the config does not say, a checkpoint does.


def outcome(checkpoint, study):
    """What a checkpoint wrote. Asking for it makes a rule wait for that checkpoint."""
    return json.loads(Path(checkpoint.get(study=study).output[0]).read_bytes())


def grid(study):
    given = {"eps": STUDIES[study].eps, "min_pts": STUDIES[study].min_pts}
    return given if all(given.values()) else outcome(checkpoints.choose, study)["grid"]


def full_grid(study):
    return {"variant": STUDIES[study].variants, **grid(study)}


def tested_grid(wildcards):
    return json.dumps(grid(wildcards.study) if wildcards.test == "dependence" else {})


def over_grid(pattern):
    """An input: the files of every cell, in the order of the grid's product."""

    def files(wildcards):
        axes = full_grid(wildcards.study)
        used = {key: values for key, values in axes.items() if f"{{{key}}}" in pattern}
        return collect(pattern, study=wildcards.study, **used)

    return files


def shown(study):
    """The cell that is drawn and examined: the focus, else the recommendation, else an example."""
    return dict(STUDIES[study].focus or outcome(checkpoints.decide, study)["shown"])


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


# A rule whose params come from a checkpoint must list it among its inputs.
def awaited_for_cell(wildcards):
    is_known = STUDIES[wildcards.study].focus
    return [] if is_known else checkpoints.decide.get(study=wildcards.study).output


def awaited_for_grid(wildcards):
    study = STUDIES[wildcards.study]
    is_known = (study.eps and study.min_pts) or wildcards.get("test") == "separation"
    return [] if is_known else checkpoints.choose.get(study=wildcards.study).output
