"""With this folder on PYTHONPATH and FAULT="SCRIPT KIND FLAG", the jobs of that script go wrong.

They are as mute as on a cluster's node. A job that hangs creates the file FLAG, and goes on if
that is removed.
"""

import os
import resource
import signal
import sys
import time
from pathlib import Path

SCRIPT, KIND, FLAG = os.environ["FAULT"].split(" ", 2)
SIGNALS = {"killed": signal.SIGKILL, "crash": signal.SIGSEGV}


def is_the_job():
    return any(word.endswith(f"/{SCRIPT}.py") for word in sys.argv[1:2])


def hang():
    Path(FLAG).touch()
    for _ in range(6000):
        if not Path(FLAG).exists():
            return
        time.sleep(0.1)
    os._exit(1)


def hang_with_half_of(path):
    if Path(path).is_file():
        os.truncate(path, Path(path).stat().st_size // 2)
    hang()


def sabotage(event, arguments):
    """A forked job has imported everything, so it is caught when it opens its script."""
    if event not in ("open", "os.rename") or not is_the_job():
        return
    if event == "open" and str(arguments[0]) == sys.argv[1]:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
        if KIND == "import":
            raise ImportError("libfoo.so: cannot open shared object file")
        if KIND in SIGNALS:
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            signal.raise_signal(SIGNALS[KIND])
    elif event == "os.rename" and ".part" in str(arguments[0]):
        if KIND == "writing":
            hang_with_half_of(arguments[0])
        elif KIND == "slow":
            hang()
        elif KIND == "written":  # as after a power cut: in its place, but not all on the disk
            os.link(*arguments[:2])
            hang_with_half_of(arguments[1])


if any(word.startswith("densweep.pipeline.jobs.") for word in sys.orig_argv):
    sys.addaudithook(sabotage)
