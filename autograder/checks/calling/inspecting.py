"""What an answer's compiled code shows: whether it is empty, what it reads and where it failed."""

import difflib
import dis
import inspect
import linecache
import numbers
import re
import reprlib
import traceback
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

import numpy as np

_NOT_THE_LEARNERS = (
    str(Path(__file__).parents[2]),
    str(Path(np.__file__).parents[1]),
    str(Path(inspect.__file__).parent),
    "<frozen",
)
_IDLE = {"RESUME", "NOP", "LOAD_CONST", "RETURN_CONST", "RETURN_VALUE", "POP_TOP"}
# What school mathematics, or the lessons' prose, calls some of NumPy's names.
_IN_NUMPY = {"ln": "log", "log": "log", "exp": "exp", "nan": "nan", "inf": "inf"}
_RAISING = {"LOAD_GLOBAL", "PUSH_NULL", "PRECALL", "CALL", "RAISE_VARARGS"}


@cache
def is_learners(filename: str) -> bool:
    return not (
        filename.startswith(_NOT_THE_LEARNERS)
        or "site-packages" in filename
        or filename.endswith((".pyx", "_probe.py"))
    )


def describe_code(function: Callable[..., Any]) -> dict[str, Any]:
    function = inspect.unwrap(function)
    if not inspect.isfunction(function):
        return {}
    empty, unused = _read(function.__code__)
    outside = {name: function.__globals__.get(name) for name in global_names(function.__code__)}
    return {
        "empty": empty,
        "unused": list(unused),
        "outside_numbers": [n for n, v in outside.items() if isinstance(v, numbers.Number)],
        "outside_data": [
            name
            for name, value in outside.items()
            if isinstance(value, list | tuple | dict | str)
            or (hasattr(type(value), "__array__") and not isinstance(value, np.generic))
        ],
    }


@lru_cache(maxsize=256)
def instructions(code: CodeType) -> tuple[dis.Instruction, ...]:
    """The code's instructions, with those of any function or comprehension within it."""
    inner = (instructions(value) for value in code.co_consts if isinstance(value, CodeType))
    return sum(inner, tuple(dis.get_instructions(code)))


@lru_cache(maxsize=256)
def global_names(code: CodeType) -> tuple[str, ...]:
    return tuple(sorted({s.argval for s in instructions(code) if s.opname.endswith("_GLOBAL")}))


@lru_cache(maxsize=256)
def _read(code: CodeType) -> tuple[bool, tuple[int, ...]]:
    """Whether the code does nothing, and which parameters it never reads."""
    steps = instructions(code)
    idle = _IDLE | _RAISING if code.co_names == ("NotImplementedError",) else _IDLE
    read = {
        name
        for step in steps
        if "LOAD_FAST" in step.opname or step.opname == "LOAD_DEREF"
        for name in (step.argval if isinstance(step.argval, tuple) else [step.argval])
    }
    parameters = code.co_varnames[: code.co_argcount]
    unused = tuple(place for place, name in enumerate(parameters) if name not in read)
    return all(step.opname in idle for step in steps), unused


def describe_error(error: BaseException) -> dict[str, Any]:
    """The exception, the innermost lines that the learner wrote, and the values on the last."""
    frames = learners_frames(traceback.walk_tb(error.__traceback__))[-3:]
    lines = [describe_line(frame, number) for frame, number in frames]
    text = str(error)
    # Older versions of scikit-learn name a missing column only in the error behind theirs.
    if isinstance(error.__cause__, KeyError) and str(error.__cause__) not in text:
        text += f": {error.__cause__}"
    text = text if len(text) < 400 else text[:395].rpartition(" ")[0] + " ..."
    report: dict[str, Any] = {"kind": type(error).__name__, "text": text}
    if frames:
        report["values"] = _values(frames[-1][0], lines[-1][2], [frame for frame, _ in frames])
        report["near"] = _near_name(error, frames[-1][0])
    return report | {"lines": lines}


def learners_frames(frames: Iterable[tuple[FrameType, int]]) -> list[tuple[FrameType, int]]:
    return [(frame, number) for frame, number in frames if is_learners(frame.f_code.co_filename)]


def describe_line(frame: FrameType, number: int | None) -> list[Any]:
    code = linecache.getline(frame.f_code.co_filename, number or 0)
    return [function_name(frame), number or 0, code.strip()[:200]]


def function_name(frame: FrameType) -> str:
    """The name of the `def` whose text holds the frame's code, which may be a comprehension."""
    names = frame.f_code.co_qualname.split(".")
    return next((name for name in reversed(names) if name.isidentifier()), names[-1])


def _values(frame: FrameType, code: str, callers: list[FrameType]) -> list[list[str]]:
    own = frame.f_code.co_varnames  # these hide the notebook's variables, even before they are set
    variables = {name: value for name, value in frame.f_globals.items() if name not in own}
    for caller in callers:  # a comprehension's frame lacks some of its function's variables
        if function_name(caller) == function_name(frame):
            variables.update(caller.f_locals)
    names = dict.fromkeys(
        re.findall(r"(?<![\w.'\"])[^\W\d]\w*\b(?!\s*=[^=])", code.partition("#")[0])
    )
    values = {name: variables[name] for name in names if name in variables}
    return [
        [name, describe_value(value)]
        for name, value in values.items()
        if not (callable(value) or inspect.ismodule(value))
    ]


def _near_name(error: BaseException, frame: FrameType) -> str:
    """A name that exists, and is spelt much like the one that doesn't."""
    if isinstance(error, AttributeError) and error.name:
        known = [name for name in dir(error.obj) if not name.startswith("_")]
    elif isinstance(error, NameError) and error.name:
        known = [*frame.f_locals, *frame.f_globals, *frame.f_builtins]
    else:
        return ""
    name = error.name
    if name.lower() in _IN_NUMPY and getattr(error, "obj", np) is np:
        return f"np.{_IN_NUMPY[name.lower()]}"
    alike = [other for other in known if sorted(other.lower()) == sorted(name.lower())]
    near = alike or difflib.get_close_matches(name, known, n=1, cutoff=0.8)
    return near[0] if near and near[0] != name else ""


def with_article(noun: str) -> str:
    return f"{'an' if noun[:1].lower() in 'aeiou' else 'a'} {noun}"


def describe_value(value: Any) -> str:
    if isinstance(value, np.generic) or (type(value) is np.ndarray and value.ndim == 0):
        value = value.item()
    if isinstance(value, float):
        return f"the number {value:.4g}" + ".0" * (abs(value) < 1e4 and value.is_integer())
    if value is None or isinstance(value, bool):
        return str(value)
    if isinstance(value, str) or (isinstance(value, int) and abs(value) < 10**18):
        return f"the {'text' if isinstance(value, str) else 'number'} {reprlib.repr(value)}"
    if isinstance(value, np.ndarray):
        held = {"i": " of integers", "b": " of True and False", "U": " of text"}
        return f"an array{held.get(value.dtype.kind, '')} with shape {value.shape}"
    name = type(value).__name__
    kind = with_article(name)
    if type(value) in (list, tuple, set, dict):
        is_short = 0 < len(value) < 7 and all(isinstance(item, str) for item in value)
        shown = f": {', '.join(reprlib.repr(str(item)) for item in value)}" if is_short else ""
        items = "key" if isinstance(value, dict) else "item"
        return f"{kind} of {len(value)} {items}{'s' * (len(value) != 1)}{shown}"
    return f"{kind} with shape {value.shape}" if name in ("DataFrame", "Series") else kind
