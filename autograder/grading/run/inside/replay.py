"""Run a notebook again to explain its failed plain tests, and then try edits of its cells."""

import ast
import gc
import inspect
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
from autograder.grading.repair.parsing import read_code, unwrapped
from autograder.grading.run.inside.assertions import TEST_FILE, WatchedTest
from autograder.grading.run.inside.capture import without_drawing
from autograder.grading.run.inside.probes import Call, comparable, recording, results_like
from autograder.grading.run.inside.shell import Shell
from autograder.grading.run.inside.time_limit import TimeIsUp, time_limit

EDITED_FILE = "<edited cell>"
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
            outputs = self._shell.run(unwrapped(source))["outputs"]
        return " ".join(next((o["traceback"] for o in outputs if "traceback" in o), []))

    def shares(
        self, versions: list[Version], steps: list[Step], seconds: float, in_all: float
    ) -> list[tuple[float, float]]:
        """For each version that there is time for: how much of the tests it passes, and when."""
        gc.disable()  # a collection would count against whichever edit it fell in
        results, started = list[tuple[float, float]](), time.thread_time()
        with quietly(), without_drawing():
            for version in versions:
                if time.thread_time() - started < in_all:
                    share = self._trial(version, steps, seconds, [], [])
                    results.append((share, time.thread_time() - started))
        gc.enable()
        return results

    def results(
        self, version: Version, steps: list[Step], names: list[str], most: int, seconds: float
    ) -> list[str | None]:
        """The values of these names, and their results for inputs like those of the tests."""
        calls, results = list[Call](), list[str | None]()
        with quietly(), without_drawing(), suppress(TimeIsUp):
            self._trial(version, steps, seconds, names, calls)
            with time_limit(seconds):
                results += (comparable(self._shell.namespace.get(name)) for name in names)
                results += islice(results_like(calls), most)
        return results

    def _trial(
        self,
        version: Version,
        steps: list[Step],
        seconds: float,
        spied: list[str],
        calls: list[Call],
    ) -> float:
        """The share of the tests' statements that run before the first failure."""
        (place, source), namespace, passed = version, self._shell.namespace, 0
        namespace.clear()
        namespace.update(_with_copies(self._before[place], source), **{NUMPY: np})
        # A test may read an answer's source.
        linecache.cache[EDITED_FILE] = len(source), None, source.splitlines(True), EDITED_FILE
        if pyplot.get_fignums():
            pyplot.close("all")
        with suppress(BaseException), time_limit(seconds):
            edited = compile(source, EDITED_FILE, "exec")
            with suppress(Exception):  # as in a kernel, the next cell runs all the same
                exec(edited, namespace)
            for code, points in ((code, points) for at, code, points in steps if at > place):
                if points is None:
                    with suppress(Exception):
                        exec(read_code(code).python or "", namespace)
                    continue
                for name in (name for name in spied if inspect.isfunction(namespace.get(name))):
                    namespace[name] = recording(namespace[name], calls)
                for statement in (statements := _statements(code)):
                    value = eval(statement, namespace)
                    is_score = statement is statements[-1] and type(value) in (int, float)
                    passed += not (is_score and 0 <= value < points)
        tests = (code for _, code, points in steps if points is not None)
        return passed / (sum(len(_statements(code)) for code in tests) or 1)


def _with_copies(variables: dict[str, Any], source: str) -> dict[str, Any]:
    """The variables, with a copy of each that this code mentions and could change."""
    used = {name: variables.get(name) for name in WORD.findall(source)}
    with suppress(Exception):  # not all values can be copied
        return variables | deepcopy({n: value for n, value in used.items() if is_changeable(value)})
    return dict(variables)


@cache
def _statements(source: str) -> list[CodeType]:
    return [
        compile(ast.Expression(node.value), TEST_FILE, "eval")
        if isinstance(node, ast.Expr)
        else compile(ast.Module([node], []), TEST_FILE, "exec")
        for node in read_code(source).tree.body
    ]
