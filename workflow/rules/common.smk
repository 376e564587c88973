# What every rule shares. The wildcard {study} is a study's folder, such as results/lesson.

import json
import os
import re
import sys
from functools import cache

from densweep.errors import BAD_INPUT, InputError
from densweep.lesson.rings import SETTING as RING_SETTING
from densweep.methods.shared.registry import FILES as METHOD_FILES
from densweep.study import layout
from densweep.study import recovery
from densweep.study.config import load_config
from densweep.study.digests import code_digest, file_digest
from densweep.study.layout import FIGURE_FORMATS, METHOD_FIGURES, SWEEP_FIGURES
from densweep.study.method_choice import compared
from densweep.study.needs import Cost, Size, size_of

try:
    CONFIG = load_config(config)
except InputError as error:
    print(f"{BAD_INPUT}in the configuration, {error}", file=sys.stderr)
    sys.exit(2)

STUDIES = {study.folder: study for study in CONFIG.named().values()}
LESSON = CONFIG.lesson.folder
RINGS = f"{LESSON}/{layout.RINGS}"
SETTINGS = STUDIES | {RINGS: CONFIG.lesson}
TABLES = [table.folder for table in CONFIG.tables.values()]
ENABLED = [LESSON] * CONFIG.lesson.enabled + TABLES


def one_of(folders):
    return "|".join(map(re.escape, folders)) or "(?!)"


wildcard_constraints:
    study=one_of(STUDIES),
    variant="real|shuffled",
    eps=r"\d[0-9.e+-]*",
    min_pts=r"[1-9]\d*",
    method=one_of(METHOD_FILES),
    bundle=r"\d+",
    test="separation|dependence",


def setting(read):
    """A param that holds `read(study)` as JSON."""
    return lambda wildcards: json.dumps(read(SETTINGS[wildcards.study]))


SEED = setting(lambda study: study.seed)
IS_LESSON = setting(lambda study: study is CONFIG.lesson)


@cache
def checksum(study):
    return "none" if study == LESSON else file_digest(STUDIES[study].path)


def model_reading(study):
    return {} if study is CONFIG.lesson else study.reading() | {"suffix": study.path.suffix.lower()}
