"""What a rule starts: it hands its job to the fork server, or runs it if there is none.

It stands in for the job until that ends, and the job ends if it is killed. Since it starts for
every job, it runs without `site` and imports only modules that are built into Python.
"""

import _socket
import marshal
import os
import sys

ADDRESS = "DENSWEEP_SERVER"
ACCEPTED = b"+"
_STANDARD_STREAMS = b"".join(number.to_bytes(4, sys.byteorder) for number in range(3))
_KILLED = 137


def _hand_over(arguments: list[str]) -> _socket.socket | None:
    request = marshal.dumps((arguments, os.getcwd(), dict(os.environ)))  # noqa: PTH109
    connection = _socket.socket(_socket.AF_UNIX)
    try:
        connection.connect(os.environ[ADDRESS])
        streams = _socket.SOL_SOCKET, _socket.SCM_RIGHTS, _STANDARD_STREAMS
        connection.sendmsg([len(request).to_bytes(8)], [streams])
        connection.sendall(request)
        return connection if connection.recv(1) == ACCEPTED else None
    except (KeyError, OSError):
        return None


if __name__ == "__main__":
    if job := _hand_over(sys.argv[1:]):
        os._exit(status[0] if (status := job.recv(1)) else _KILLED)
    runner = [sys.executable, "-P", "-m", "densweep.pipeline.jobs.runner"]
    os.execv(sys.executable, [*runner, *sys.argv[1:]])
