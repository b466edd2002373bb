"""Run a notebook again to explain its failed plain tests, and then try edits of its cells."""

import ast
import gc
import inspect
import io
import linecache
import time
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from functools import cache
from types import CodeType
from typing import Any

import numpy as np
from matplotlib import pyplot

from autograder.checks.calling.editing import NUMPY
from autograder.checks.calling.quiet import no_warnings
from autograder.grading.repair.parsing import read_code, unwrapped
from autograder.grading.run.inside.assertions import WatchedTest
from autograder.grading.run.inside.capture import without_drawing
from autograder.grading.run.inside.probes import Call, probes_like, recording, result_of
from autograder.grading.run.inside.shell import Shell
from autograder.grading.run.inside.time_limit import TimeIsUp, time_limit

EDITED = "<edited cell>"
Step = tuple[str, float | None]  # a cell's code, and its points if it is a test that must pass


class _Nowhere(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)


class Replay:
    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self._before: list[dict[str, Any]] = []  # the notebook's variables, before each cell

    def run(self, source: str, watched: bool, seconds: float | None) -> str:
        """Run the next cell. Return what went wrong, in words for the student."""
        self._before.append(dict(self._shell.namespace))
        with without_drawing(), time_limit(seconds):
            if watched:
                with suppress(SyntaxError), self._quietly():  # or else it needs IPython
                    return WatchedTest(unwrapped(source)).failure(self._shell.namespace)
            outputs = self._shell.run(unwrapped(source))["outputs"]
        return " ".join(next((o["traceback"] for o in outputs if "traceback" in o), []))

    def try_cells(
        self, place: int, versions: list[str], steps: list[Step], seconds: float
    ) -> list[tuple[float, float]]:
        """For each version of a cell, the share of the tests that it gets through, and its time."""
        results = []
        with self._quietly():
            for version in versions:
                started = time.thread_time()
                share = self._trial(place, version, steps, seconds)
                results.append((share, time.thread_time() - started))
        return results

    def probes(
        self, place: int, version: str, steps: list[Step], names: list[str], seconds: float
    ) -> list[str]:
        """Probes of these variables, and of these functions with inputs like their tests'."""
        calls: list[Call] = []
        with self._quietly():
            self._trial(place, version, [], seconds)
            namespace = self._shell.namespace
            functions = [name for name in names if inspect.isfunction(namespace.get(name))]
            for name in functions:
                namespace[name] = recording(namespace[name], name, calls)
            with suppress(TimeIsUp), time_limit(seconds):
                self._progress(steps)
        return probes_like(calls, [name for name in names if name not in functions])

    def results(
        self, place: int, version: str, steps: list[Step], probes: list[str], seconds: float
    ) -> list[str | None]:
        """What a version gives for each probe, or None where it raises or takes too long."""
        results: list[str | None] = [None] * len(probes)
        with self._quietly(), suppress(TimeIsUp):  # one endless probe is enough
            self._trial(place, version, steps, seconds)
            for number, probe in enumerate(probes):
                with suppress(Exception, SystemExit), time_limit(seconds):
                    results[number] = result_of(probe, self._shell.namespace)
        return results

    def _trial(self, place: int, version: str, steps: list[Step], seconds: float) -> float:
        namespace = self._shell.namespace
        namespace.clear()
        namespace.update(self._before[place], **{NUMPY: np})
        # A test may read an answer's source.
        linecache.cache[EDITED] = len(version), None, version.splitlines(keepends=True), EDITED
        if pyplot.get_fignums():
            pyplot.close("all")
        with suppress(BaseException):
            code = compile(version, EDITED, "exec")
            with time_limit(seconds):
                with suppress(Exception):  # as in a kernel, the next cell runs all the same
                    exec(code, namespace)
                return self._progress(steps)
        return 0.0

    def _progress(self, steps: list[Step]) -> float:
        """The share of the tests' statements that run before the first failure."""
        namespace, passed = self._shell.namespace, 0
        for source, points in steps:
            try:
                value: Any = None
                for statement in _statements(source):
                    value = eval(statement, namespace)
                    passed += points is not None
                if points and type(value) in (int, float) and value < points:  # partial credit
                    passed -= 1
                    break
            except BaseException as error:
                if points is not None or not isinstance(error, Exception):
                    break
        return passed / (sum(len(_statements(s)) for s, points in steps if points is not None) or 1)

    @contextmanager
    def _quietly(self) -> Iterator[None]:
        gc.disable()  # a collection would count against whichever edit it fell in
        try:
            nowhere = _Nowhere()
            with (
                redirect_stdout(nowhere),
                redirect_stderr(nowhere),
                without_drawing(),
                no_warnings(),
            ):
                yield
        finally:
            gc.enable()


@cache
def _statements(source: str) -> list[CodeType]:
    return [
        compile(ast.Expression(node.value), "<cell>", "eval")
        if isinstance(node, ast.Expr)
        else compile(ast.Module([node], []), "<cell>", "exec")
        for node in read_code(source).tree.body
    ]
