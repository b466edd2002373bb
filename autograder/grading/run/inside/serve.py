"""Answer the grader's requests, one line of JSON each way."""

import base64
import json
import mmap
import os
import random
import signal
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import ExitStack, nullcontext, suppress
from pathlib import Path
from typing import IO, Any

import numpy as np
import psutil

from autograder.checks.calling import isolated, perform
from autograder.checks.watchdog import Watchdog
from autograder.grading import limits
from autograder.grading.run.inside.capture import without_drawing
from autograder.grading.run.inside.removed_names import restore_removed_names
from autograder.grading.run.inside.replay import Replay
from autograder.grading.run.inside.shell import OnError, Shell

KERNELS_RECURSION_LIMIT = 3000  # in a student's kernel, the first Tab completion sets this


class Requests:
    def __init__(self, shell: Shell, send: Callable[[Any], None]) -> None:
        self._shell, self._send = shell, send
        self._check = ExitStack()
        self._replay = Replay(shell)

    def unpack(self, files: dict[str, str]) -> dict[str, Any]:
        for name, content in files.items():
            with suppress(OSError):  # its place may be in a folder of the assignment's
                Path(name).parent.mkdir(parents=True, exist_ok=True)
                Path(name).unlink(missing_ok=True)
                Path(name).write_bytes(base64.b64decode(content))
        return {}

    def run(self, source: str, on_error: OnError, skip: list[int], drawing: str) -> dict[str, Any]:
        self._check.close()
        less = {"none": without_drawing, "files": self._shell.without_showing_figures}
        with less.get(drawing, nullcontext)():
            return self._shell.run(source, on_error, skip, announce=self._send)

    def replay(self, step: str, **arguments: Any) -> dict[str, Any]:
        """For explaining plain tests, in a process that gives no score."""
        return {"reply": getattr(self._replay, step)(**arguments)}

    def call(self, exercise: str, request: Any, new_check: bool) -> dict[str, Any]:
        """As in a kernel, a check's calls share copies of the notebook's variables."""
        if new_check:
            self._check.close()
        if (function := self._shell.function(exercise)) is None:
            return {}
        if new_check:
            self._check.enter_context(isolated(function))
            self._watchdog = Watchdog(exercise, function)
            self._check.enter_context(self._watchdog)
        restore_removed_names()
        try:
            return {"reply": perform(function, request), "troubles": self._shell.refusals.take()}
        except KeyboardInterrupt:
            if not self._watchdog.endless:
                raise
            return {"endless": self._watchdog.endless}


def serve(shell: Shell, incoming: IO[bytes], outgoing: IO[bytes]) -> None:
    here = str(Path.cwd())
    os.environ.update(HOME=here, TMPDIR=here, USER="student", NBGRADER_EXECUTION="autograde")
    tempfile.tempdir = here
    shell.watch_refusals()
    sys.path.insert(0, here)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # the watchdog interrupts with this
    sys.setrecursionlimit(KERNELS_RECURSION_LIMIT)
    np.random.seed(0)  # so that a regrade repeats
    random.seed(0)
    encode, decode = json.JSONEncoder().encode, json.JSONDecoder().decode

    def send(message: Any) -> None:
        outgoing.write(encode({"spent": True} if _memory_is_spent() else message).encode() + b"\n")
        outgoing.flush()

    requests = Requests(shell, send)
    send({"pid": os.getpid()})
    while line := incoming.readline():
        action, arguments = decode(line.decode())
        send(getattr(requests, action)(**arguments))


def _memory_is_spent() -> bool:
    """Whether earlier code has kept so much memory that later answers would starve."""
    try:
        mmap.mmap(-1, 64 * limits.MB, access=mmap.ACCESS_COPY).close()
    except (OSError, MemoryError):
        return True
    return False


def _end_with(grader: int) -> None:
    psutil.Process(grader).wait()
    os._exit(1)


if __name__ == "__main__":  # unconfined: a new Python for each run
    threading.Thread(target=_end_with, args=[int(sys.argv[1])], daemon=True).start()
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    # IPython replaces the module `__main__`, which would otherwise be freed under us.
    this_module = sys.modules["__main__"]
    own_shell = Shell()
    os.dup2(nowhere, 2)  # until now, it could tell the grader why the start failed
    serve(own_shell, *pipes)
    os._exit(0)
