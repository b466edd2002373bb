"""Run code that the learner never wrote, briefly and with no effect on anything.

This protects a learner from an edit's accidents. It is no defence against hostile code: in the
grader, the sandbox is.
"""

import dis
import inspect
import os
import sys
import threading
import time
import traceback
from functools import cache
from itertools import takewhile
from types import FrameType, FunctionType
from typing import Any, Self

import numpy as np

from autograder.checks.calling.inspecting import global_names, instructions, is_learners
from autograder.checks.calling.isolating import is_changeable, outside_values

# Libraries that only compute, but for the reading and writing that `_audit` stops.
HARMLESS = {
    *("numpy", "scipy", "pandas", "sklearn", "math", "statistics", "fractions", "decimal"),
    *("collections", "itertools", "functools", "operator", "heapq", "bisect", "copy", "random"),
    *("datetime", "time", "re", "string", "typing", "builtins", "_operator", "_functools"),
    *("warnings", "_warnings", "logging"),  # `quietly` silences these
}
_UNSAFE_BUILTINS = {"input", "breakpoint", "exec", "eval", "globals", "__import__", "display"}
_UNSAFE_BUILTINS |= {"get_ipython", "help", "exit", "quit", "BaseException"}
# These can run on, or wait, where no trace sees them.
_UNBOUNDED = {"itertools": {"count", "cycle", "repeat"}, "time": {"sleep"}}
_EFFECTS = ("os.", "shutil.", "socket.", "subprocess.", "_thread.", "sqlite3.", "tempfile.")
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT
# Steps bound a run. This backs them up against a value that doubles in size at every step.
MOST_SECONDS = 0.05
LIBRARY_STEPS = 5000
MOST_DEPTH = 5  # of lists within lists


def libraries(functions: list[FunctionType]) -> set[str]:
    """The libraries that the functions use, with any unsafe or unbounded routine by name."""
    found, names = set(), set()
    for function in functions:
        steps = instructions(function.__code__)
        found |= {step.argval for step in steps if step.opname == "IMPORT_NAME"}
        found |= {_origin(v) for v in outside_values(function) if id(v) not in map(id, functions)}
        found |= _UNSAFE_BUILTINS.intersection(global_names(function.__code__))
        names |= {step.argval for step in steps if step.opcode in dis.hasname}
    found = {name.partition(".")[0] for name in found}
    return found.union(*(_UNBOUNDED[library] & names for library in found & _UNBOUNDED.keys()))


def _origin(value: Any) -> str:
    if inspect.ismodule(value):
        return value.__name__
    if isinstance(value, np.ufunc):
        return "numpy"
    if inspect.isroutine(value) or inspect.isclass(value):
        return getattr(value, "__module__", None) or "unknown"
    if value is None or isinstance(value, int | float | str | range | frozenset):
        return "builtins"
    origin = type(value).__module__
    return origin if origin != "builtins" or is_changeable(value) else "unknown"


class Halted(BaseException):
    """The run was cut short. `except Exception` in the learner's code doesn't catch this."""


class Guard:
    """Counts the steps of a run (the learner's lines, and calls), and halts it after too many."""

    running: "Guard | None" = None

    def __init__(self, most_steps: int) -> None:
        self.most_steps, self.steps = most_steps, 0
        self.halted = False
        self.thread = threading.get_ident()

    def __enter__(self) -> Self:
        _start_auditing()
        self._started, self._clock = time.thread_time(), time.perf_counter()
        self._previous = sys.gettrace()
        Guard.running = self
        sys.settrace(self._on_call)
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> bool:
        sys.settrace(self._previous)
        Guard.running = None
        return kind is Halted

    def _on_call(self, frame: FrameType, event: str, argument: Any) -> Any:
        self.steps += 1
        filename = frame.f_code.co_filename
        if "linalg" in filename and not all(map(_is_finite, frame.f_locals.values())):
            self._halt(frame)  # LAPACK may print complaints, or never return
        # A library is best left to finish. But some never do, as with `list(np.c_)`.
        if self.steps > self.most_steps + LIBRARY_STEPS:
            self._halt(frame)
        return self.on_step if is_learners(filename) else None

    def on_step(self, frame: FrameType, event: str, argument: Any) -> Any:
        self.steps += 1
        # The wall clock is the cheaper to read, but a busy machine mustn't change the outcome.
        late = time.perf_counter() - self._clock > MOST_SECONDS
        is_slow = late and time.thread_time() - self._started > MOST_SECONDS
        if self.steps > self.most_steps or is_slow or _holds_endless_list(frame):
            self._halt(frame)
        return self.on_step

    def _halt(self, frame: FrameType) -> None:
        if not _is_importing(frame):
            self.halted = True
            raise Halted


def _is_importing(frame: FrameType) -> bool:
    """An import that is cut short leaves its library broken until Python is restarted."""
    files = (outer.f_code.co_filename for outer, _ in traceback.walk_stack(frame))
    within_run = takewhile(lambda file: not file.endswith("performing.py"), files)
    return any("importlib" in file for file in within_run)


def _holds_endless_list(frame: FrameType) -> bool:
    """Whether a list holds itself. NumPy would unfold it for hours, where no trace sees it."""
    for value in frame.f_locals.values():
        depth = 0
        while type(value) in (list, tuple) and value:
            value, depth = value[0], depth + 1
            if depth > MOST_DEPTH:
                return True
    return False


def _is_finite(value: Any) -> bool:
    is_real = isinstance(value, np.ndarray) and value.dtype.kind == "f"
    return not is_real or bool(np.isfinite(value).all())


@cache
def _start_auditing() -> None:
    sys.addaudithook(_audit)  # for good, since Python has no way to remove one


def _audit(event: str, details: tuple[Any, ...]) -> None:
    guard = Guard.running
    if guard is None or event in ("os.listdir", "os.scandir"):  # an import looks in folders
        return
    has_effect = details[2] & _WRITING if event == "open" else event.startswith(_EFFECTS)
    if has_effect and guard.thread == threading.get_ident() and not _is_importing(sys._getframe()):
        guard.halted = True
        raise PermissionError(f"An edited answer may not use {event}.")
