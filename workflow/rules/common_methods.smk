# What the compared methods are told. The decision reaches them as params, and not as an input, so
# that a method reruns only if its own part of it changes.


def methods_of(study):
    return compared(SETTINGS[study].methods)


def decision(study):
    return {"shown": RING_SETTING} if study == RINGS else outcome(checkpoints.decide, study)


def after_decision(wildcards):
    """An empty input that makes a rule wait for the checkpoint."""
    decision(wildcards.study)
    return []


def recommended_k(wildcards):
    recommended = decision(wildcards.study)["recommended"]
    return json.dumps(recommended and recommended["clusters"])


def method_parameters(wildcards):
    drawn = decision(wildcards.study)["shown"] if wildcards.method == "dbscan" else {}
    return json.dumps(drawn | methods_of(wildcards.study)[wildcards.method])


def method_threads(wildcards):
    """Only DBSCAN gets every row. The others are sized for one core, and run side by side."""
    return search_threads(wildcards) if wildcards.method == "dbscan" else 1


def method_results(wildcards):
    # Jobs planned after the checkpoint stay done if it decides the same again.
    decision(wildcards.study)
    return collect(METHOD_RESULT, study=wildcards.study, method=methods_of(wildcards.study))
