"""One warm process that forks a confined child for each run, watches it and clears up after it.

It starts with an empty environment and never sees a notebook or a test: those go straight to
the child, over a socket that the grader hands in. So a child inherits nothing worth reading.
"""

import gc
import json
import os
import select
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp
from typing import Any, NoReturn

from autograder.grading.run.sandbox import quota, stand_ins
from autograder.grading.run.sandbox.assignment_files import lay_out
from autograder.grading.run.sandbox.canary import prove_confinement
from autograder.grading.run.sandbox.confine import confine
from autograder.grading.run.sandbox.libc import call
from autograder.grading.run.sandbox.readable import Readable, readable_paths

SECONDS_BETWEEN_LOOKS = 0.1
REQUEST_BYTES = 2**16
PIDFD_OPEN = 434  # conda's Python is built without os.pidfd_open


@dataclass
class Child:
    pid: int
    line: socket.socket  # to the grader
    scratch: Path
    looked_at: float

    def look(self) -> None:
        if time.monotonic() - self.looked_at < SECONDS_BETWEEN_LOOKS:
            return
        if excess := quota.exceeded(self.pid, self.scratch):
            os.kill(self.pid, signal.SIGKILL)
            _tell(self.line, exceeded=excess)
        self.looked_at = time.monotonic()

    def end(self) -> None:
        os.kill(self.pid, signal.SIGKILL)
        os.waitpid(self.pid, 0)
        self.line.close()
        try:
            shutil.rmtree(self.scratch)
        except (OSError, RecursionError):  # these are slower, but manage any depth and any mode
            subprocess.run(["chmod", "-R", "u+rwx", self.scratch], check=False)
            subprocess.run(["rm", "-rf", self.scratch], check=False)


def main(control: socket.socket, private: list[Path]) -> NoReturn:
    readable = readable_paths(private)
    prove_confinement(readable, private)
    stand_ins.install()
    gc.disable()  # until the warm-up is done
    # Imported only now, so that the libraries find the stand-ins in place.
    from autograder.grading.run.inside.serve import serve
    from autograder.grading.run.inside.shell import Shell
    from autograder.grading.run.inside.warm_up import warm_up

    shell = Shell()
    children: dict[int, Child] = {}  # by a descriptor that is readable once the child has ended
    # Until now there was nothing to clear up. From here, the grader's end of `control` decides.
    signal.signal(signal.SIGTERM, lambda *_: control.shutdown(socket.SHUT_RD))
    while True:
        waiting = [control.fileno(), *children]
        ready = select.select(waiting, [], [], SECONDS_BETWEEN_LOOKS if children else None)[0]
        if control.fileno() in ready:
            message, handed, *_ = socket.recv_fds(control, REQUEST_BYTES, 1)
            if not message:
                break
            warm_up(shell, (request := json.loads(message))["modules"])
            if not handed:
                continue
            line, scratch = socket.socket(fileno=handed[0]), Path(mkdtemp(prefix="course-"))
            if (pid := os.fork()) == 0:
                try:
                    _forget(control, children)
                    _enter(scratch, readable, request, line)
                    serve(shell, line.makefile("rb"), line.makefile("wb"))
                finally:
                    os._exit(0)
            descriptor = call("syscall", PIDFD_OPEN, pid, 0)
            children[descriptor] = Child(pid, line, scratch.resolve(), time.monotonic())
        for ended in children.keys() & ready:
            children.pop(ended).end()
            os.close(ended)
        for child in children.values():
            child.look()
    for child in children.values():
        child.end()
    os._exit(0)


def _forget(control: socket.socket, children: dict[int, Child]) -> None:
    """In a new child: let go of the server's part, and of every other student's line."""
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    control.close()
    for descriptor, child in children.items():
        os.close(descriptor)
        child.line.close()


def _enter(scratch: Path, readable: Readable, request: dict[str, Any], line: socket.socket) -> None:
    """Confine this child to its scratch folder, or tell the grader why that failed."""
    try:
        folders = [*map(Path, request["readable"])]
        if given := request["given"]:
            lay_out(Path(given), scratch)
            folders.append(Path(given))
        confine(readable.including(folders), scratch, request["memory_bytes"])
    except OSError as error:
        _tell(line, failure=str(error))
        raise


def _tell(line: socket.socket, **message: str) -> None:
    with suppress(OSError):
        line.send(json.dumps(message).encode() + b"\n", socket.MSG_DONTWAIT)


if __name__ == "__main__":
    main(socket.socket(fileno=int(sys.argv[1])), [*map(Path, sys.argv[2:])])
