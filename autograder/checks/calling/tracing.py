"""Follow an answer through one call."""

import ast
import sys
from functools import lru_cache
from types import FrameType
from typing import Any, Self

import numpy as np

from autograder.checks.calling.guarding import Guard
from autograder.checks.calling.inspecting import describe_error, function_name
from autograder.checks.calling.noting import as_data, digest
from autograder.checks.calling.serialize import snapshot, unchanged

MOST_NOTES = 2500


class Tracer(Guard):
    """Notes which lines ran, each expression's values, and where notable things first happened."""

    def __init__(self, most_steps: int) -> None:
        super().__init__(most_steps)
        self._ran: dict[tuple[str, int], None] = {}
        self._families: dict[str, dict[str, str]] = {}
        self._notes: list[tuple[int, int, str, str]] = []
        self._firsts: dict[str, Any] = {}
        self._arguments: list[tuple[Any, Any]] | None = None
        self._line = ("", 0)

    def __enter__(self) -> Self:
        # `quietly`, which is always round this, puts NumPy's settings back.
        np.seterr(divide="call", over="call", invalid="call")
        np.seterrcall(lambda what, _: self._firsts.setdefault("arithmetic", [*self._line, what]))
        return super().__enter__()

    def note(self, place: int, position: int, value: Any) -> Any:
        tracing = sys.gettrace()
        sys.settrace(None)  # the notes aren't among the answer's steps
        if len(self._notes) < MOST_NOTES and (array := as_data(value)) is not None:
            self._notes.append((place, position, digest(array), _contents(value, array)))
        sys.settrace(tracing)
        return value

    def on_step(self, frame: FrameType, event: str, argument: Any) -> Any:
        function, variables = function_name(frame), frame.f_locals
        if self._arguments is None:
            data = [value for value in variables.values() if isinstance(value, list | np.ndarray)]
            self._arguments = [(snapshot(value), value) for value in data]
        if "changed" not in self._firsts and not all(unchanged(*a) for a in self._arguments):
            self._firsts["changed"] = list(self._line)
        if event == "return":
            families = {name: _family(value) for name, value in variables.items()}
            self._families.setdefault(function, {}).update(families)
        if event == "exception" and not isinstance(argument[1], StopIteration | GeneratorExit):
            error = argument[1].with_traceback(argument[2])
            if "raised" not in self._firsts:
                self._firsts["raised"] = describe_error(error)
        self._line = function, frame.f_lineno
        self._ran[self._line] = None
        return super().on_step(frame, event, argument)

    def report(self) -> dict[str, Any]:
        return self._firsts | {
            "ran": [list(line) for line in self._ran],
            "families": self._families,
            "notes": [list(note) for note in self._notes],
            "steps": self.steps,
        }

    def landmarks(self, texts: list[str]) -> dict[str, str]:
        """The digests of the values that had a name or were kept, and of those in between."""
        if len(self._notes) == MOST_NOTES:
            return {}
        kept = [_kept_positions(text) for text in texts]
        held = {mark for place, position, mark, _ in self._notes if position in kept[place]}
        passing = {mark for _, _, mark, _ in self._notes} - held
        return {"held": " ".join(sorted(held)), "passing": " ".join(sorted(passing))}


@lru_cache(maxsize=64)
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


def _contents(value: Any, array: np.ndarray) -> str:
    if isinstance(value, np.ndarray) and array.dtype.kind in "iu":
        return "integers"
    return "decimals" if array.dtype.kind == "f" and (abs(array - array.round()) > 0).any() else ""


def _family(value: Any) -> str:
    """A value's rough kind. Variables of one kind are the likeliest to be mixed up."""
    if isinstance(value, int | np.integer):
        return "integer"
    if isinstance(value, float | np.floating):
        return "number"
    if isinstance(value, str):
        return "text"
    if isinstance(value, np.ndarray):
        return "table" if value.ndim > 1 else "row"
    return "row" if isinstance(value, list | tuple) else type(value).__name__
