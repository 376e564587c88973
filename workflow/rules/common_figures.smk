# Figures as outputs, each with its place in `snakemake --report`.


def reported(path, caption, category):
    """`caption` names a file in workflow/report."""
    return report(
        path,
        caption=str(ROOT / "workflow" / "report" / f"{caption}.rst"),
        category=category,
        subcategory=lambda wildcards: STUDY_NAMES[wildcards.study],
    )


STUDY_NAMES = {study.folder: name for name, study in CONFIG.named().items()}
STUDY_NAMES[RINGS] = f"{STUDY_NAMES[LESSON]}: rings"


def drawn(category, *names):
    """The files of these figures. The report takes the PNG, which it can preview."""
    return [
        reported(path, f"{name}_figure", category) if path.endswith(".png") else path
        for name in names
        for path in figure_files(name)
    ]


def studies_by_method_figures():
    """A rule's outputs cannot depend on its study, so each set of figures needs its own rule."""
    found = {}
    for folder, study in STUDIES.items():
        names = [name for name in layout.figure_names(**study.kind) if name in METHOD_FIGURES]
        if names:
            found.setdefault(tuple(names), []).append(folder)
    return found
