"""The shell command with which a rule runs its script."""

import os
import sys
from pathlib import Path

from densweep.pipeline.digests import code_digest
from densweep.pipeline.jobs import client


def job_command(scripts: Path, script: str, **names: str) -> str:
    """Give each named input, output, param or wildcard to the script's `main`.

    The command ends in a digest, so that an edit to the script, or to what it imports, reruns the
    rule. Paths stand in variables, or moving the checkout would rerun it too.
    """
    os.environ.update(
        DENSWEEP_PYTHON=sys.executable,
        DENSWEEP_CLIENT=client.__file__,
        DENSWEEP_SCRIPTS=str(scripts),
    )
    words = ['"$DENSWEEP_PYTHON" -PS "$DENSWEEP_CLIENT"', f'"$DENSWEEP_SCRIPTS/{script}.py"']
    words += ["--log {log:q}", "--outputs", names["output"]]
    for kind, listed in names.items():
        joint = " " if kind in ("input", "output") else "="
        words += [
            f"--{name.replace('_', '-')}{joint}{{{kind}.{name}:q}}" for name in listed.split()
        ]
    return " ".join([*words, "#", code_digest(scripts / f"{script}.py")])
