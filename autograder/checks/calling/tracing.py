"""Follow an answer through one call, line by line."""

import ast
import copy
import sys
from types import FrameType
from typing import Any, Self

import numpy as np

from autograder.checks.calling.guarding import Guard
from autograder.checks.calling.inspecting import describe_error, describe_value, function_name
from autograder.checks.calling.noting import as_data, digest
from autograder.checks.calling.serialize import unchanged

MOST_VALUES = 60
MOST_NOTES = 1500


class Tracer(Guard):
    """Notes which lines ran, and on which line each notable thing first happened."""

    def __init__(self, most_steps: int) -> None:
        super().__init__(most_steps)
        self._ran: dict[tuple[str, int], None] = {}
        self._values: dict[tuple[str, int, str], list[Any]] = {}
        self._firsts: dict[str, Any] = {}
        self._frames: dict[FrameType, tuple[int, dict[str, Any]]] = {}  # line, and variables
        self._arguments: list[tuple[Any, Any]] | None = None
        self._line = ("", 0)
        self._notes: list[tuple[int, int, str]] = []

    def note(self, place: int, position: int, value: Any) -> Any:
        tracing = sys.gettrace()
        sys.settrace(None)  # the notes aren't among the answer's steps
        if len(self._notes) < MOST_NOTES:
            array = as_data(value)
            self._notes.append((place, position, "" if array is None else digest(array)))
        sys.settrace(tracing)
        return value

    def landmarks(self, texts: list[str]) -> dict[str, str]:
        """The digests of the values that had a name or were kept, and of those in between."""
        kept = [_kept_positions(text) for text in texts]
        held = {mark for place, position, mark in self._notes if position in kept[place]}
        passing = {mark for *_, mark in self._notes} - held
        if len(self._notes) == MOST_NOTES:
            return {}
        return {"held": " ".join(sorted(held)), "passing": " ".join(sorted(passing))}

    def __enter__(self) -> Self:
        # `quietly`, which is always round this, puts NumPy's settings back.
        np.seterr(divide="call", over="call", invalid="call")
        np.seterrcall(lambda what, _: self._firsts.setdefault("arithmetic", [*self._line, what]))
        return super().__enter__()

    def on_step(self, frame: FrameType, event: str, argument: Any) -> Any:
        function, variables = function_name(frame), dict(frame.f_locals)
        number, before = self._frames.get(frame, (frame.f_code.co_firstlineno, {}))
        if self._arguments is None:
            data = [value for value in variables.values() if isinstance(value, list | np.ndarray)]
            self._arguments = [(copy.deepcopy(value), value) for value in data]
        if "changed" not in self._firsts and not all(unchanged(*a) for a in self._arguments):
            self._firsts["changed"] = list(self._line)
        for name, value in variables.items():
            is_new = name not in before or before[name] is not value
            is_own = name.isidentifier() and name not in frame.f_code.co_freevars
            if is_new and is_own and (function, number, name) not in self._values:
                self._values[function, number, name] = [_family(value), describe_value(value)]
        if event == "exception" and not isinstance(argument[1], StopIteration | GeneratorExit):
            error = argument[1].with_traceback(argument[2])
            if "raised" not in self._firsts:
                self._firsts["raised"] = describe_error(error)
        self._line = function, frame.f_lineno
        self._ran[self._line] = None
        self._frames[frame] = frame.f_lineno, variables
        return super().on_step(frame, event, argument)

    def report(self) -> dict[str, Any]:
        values = [[*place, *value] for place, value in self._values.items()][:MOST_VALUES]
        return self._firsts | {"ran": [list(line) for line in self._ran], "values": values}


def _kept_positions(text: str) -> set[int]:
    nodes = list(ast.walk(ast.parse(text).body[0]))
    kept: set[ast.AST | None] = {node for node in nodes if isinstance(node, ast.Name)}
    for node in nodes:
        match node:
            case ast.Return(value) | ast.Assign(_, value):
                kept.add(value)
            case ast.Call(ast.Attribute(_, "append"), [value]):
                kept.add(value)
    return {position for position, node in enumerate(nodes) if node in kept}


def _family(value: Any) -> str:
    """Variables of one family are the likeliest to be taken for one another."""
    if isinstance(value, int | np.integer):
        return "integer"
    if isinstance(value, float | np.floating):
        return "number"
    if isinstance(value, str):
        return "text"
    if isinstance(value, np.ndarray):
        return "table" if value.ndim > 1 else "row"
    return "row" if isinstance(value, list | tuple) else type(value).__name__
