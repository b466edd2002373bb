"""Run a notebook again to explain its failed plain tests, and then try edits of its cells."""

import ast
import gc
import linecache
import time
from contextlib import suppress
from copy import deepcopy
from functools import cache
from itertools import islice
from types import CodeType
from typing import Any

import numpy as np
from matplotlib import pyplot

from autograder.checks.calling.editing import NUMPY
from autograder.checks.calling.isolating import is_changeable
from autograder.checks.calling.quiet import quietly
from autograder.grading.repair.names import WORD
from autograder.grading.repair.parsing import unwrapped
from autograder.grading.run.inside.assertions import TEST_FILE, WatchedTest
from autograder.grading.run.inside.capture import without_drawing
from autograder.grading.run.inside.probes import Spy
from autograder.grading.run.inside.shell import Shell
from autograder.grading.run.inside.time_limit import TimeIsUp, time_limit

EDITED_FILE = "<edited cell>"
CREDIT_FOR_RUNNING = 0.25  # an edit that gets past an error may lead to a second that cures
Step = tuple[int, str, float | None]  # a cell's place, its code, and its points if it is a test
Version = tuple[int, str]  # a cell's place, and the code to try there


class Replay:
    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self._before: list[dict[str, Any]] = []  # the notebook's variables, before each cell

    def run(
        self, source: str, editable: bool, watched: bool = False, seconds: float | None = None
    ) -> str:
        """Run the next cell. Return what went wrong, in words for the student."""
        self._before.append(_with_copies(self._shell.namespace, source if editable else ""))
        with without_drawing(), time_limit(seconds):
            if watched:
                with suppress(SyntaxError), quietly():  # or else it needs IPython
                    return WatchedTest(unwrapped(source)).failure(self._shell.namespace)
            reply = self._shell.run(unwrapped(source), "stop" if watched else "as_at_home")
        errors = [output["traceback"] for output in reply["outputs"] if "traceback" in output]
        return " ".join(errors[-1]) if errors and reply["stopped_at"] is not None else ""

    def shares(
        self, versions: list[Version], steps: list[Step], seconds: float, in_all: float
    ) -> list[tuple[float, float]]:
        """For each version that there is time for: how much of the tests it passes, and when."""
        gc.disable()  # a collection would count against whichever edit it fell in
        results, started = list[tuple[float, float]](), time.thread_time()
        with quietly(), without_drawing():
            for version in versions:
                if time.thread_time() - started < in_all:
                    share = self._trial(version, steps, seconds)
                    results.append((share, time.thread_time() - started))
        gc.enable()
        return results

    def results(
        self, version: Version, steps: list[Step], names: list[str], most: int, seconds: float
    ) -> list[str | None]:
        """The values of these names, and their results for inputs like those of the tests."""
        spy, results = Spy(names), list[str | None]()
        with quietly(), without_drawing(), suppress(TimeIsUp):
            self._trial(version, steps, seconds, spy)
            with time_limit(seconds):
                results += islice(spy.results(self._shell.namespace), most)
        return results

    def _trial(self, version: Version, steps: list[Step], seconds: float, *spies: Spy) -> float:
        """The share of the tests' statements that run before the first failure."""
        (place, source), namespace, credit = version, self._shell.namespace, 0.0
        namespace.clear()
        namespace.update(_with_copies(self._before[place], source), **{NUMPY: np})
        # A test may read an answer's source.
        linecache.cache[EDITED_FILE] = len(source), None, source.splitlines(True), EDITED_FILE
        pyplot.close("all")
        cells = [(source, None), *((code, points) for at, code, points in steps if at > place)]
        with suppress(BaseException), time_limit(seconds):
            for code, points in cells:
                if points is None:
                    _run_cell(code, namespace)
                    continue
                for spy in spies:
                    spy.watch(namespace)
                for statement in (statements := _statements(code)):
                    try:
                        value = eval(statement, namespace)
                    except AssertionError:
                        credit += CREDIT_FOR_RUNNING
                        raise
                    is_score = statement is statements[-1] and type(value) in (int, float)
                    credit += not (is_score and 0 <= value < points)
        return credit / (sum(len(_statements(c)) for _, c, p in steps if p is not None) or 1)


def _run_cell(source: str, namespace: dict[str, Any]) -> None:
    """As in grading, an error ends only this cell, and a missing module or file doesn't."""
    compiled = compile(source, EDITED_FILE, "exec")
    with suppress(Exception):
        try:
            exec(compiled, namespace)
        except (ModuleNotFoundError, OSError):
            for statement in _statements(source, EDITED_FILE):
                with suppress(Exception):
                    eval(statement, namespace)


def _with_copies(variables: dict[str, Any], source: str) -> dict[str, Any]:
    """The variables, with a copy of each that this code mentions and could change."""
    used = {name: variables.get(name) for name in WORD.findall(source)}
    with suppress(Exception):  # not all values can be copied
        return variables | deepcopy({n: value for n, value in used.items() if is_changeable(value)})
    return dict(variables)


@cache
def _statements(source: str, file: str = TEST_FILE) -> list[CodeType]:
    return [
        compile(ast.Expression(node.value), file, "eval")
        if isinstance(node, ast.Expr)
        else compile(ast.Module([node], []), file, "exec")
        for node in ast.parse(source).body
    ]
