"""Turn the values in a check into JSON, taking a function without the rest of its file."""

import ast
import copy
import copyreg
import dataclasses
import inspect
import pickle
import re
import sys
from collections.abc import Callable
from functools import cache, partial
from importlib.util import find_spec
from itertools import accumulate
from pathlib import Path
from types import CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from autograder.checks.calling.inspecting import global_names, instructions, is_learners
from autograder.checks.calling.serialize import encode
from autograder.checks.model import BrokenCheck
from autograder.checks.published import PRIVATE
from autograder.checks.source import names_in


class Packer:
    def __init__(self) -> None:
        self.code: list[dict[str, Any]] = []
        self.taken: list[Any] = []  # what each entry of `code` stands for
        self._places: dict[int, int] = {}

    def pack(self, value: Any) -> Any:
        if value is None or isinstance(value, bool | int | float | str | np.number | np.bool_):
            return encode(value)
        if type(value) is list:
            return list(map(self.pack, value))
        if type(value) is tuple:
            return {"tuple": self.pack(list(value))}
        if type(value) is dict:
            return {"dict": [self.pack(list(pair)) for pair in value.items()]}
        if inspect.ismodule(value):
            return {"import": value.__name__}
        if inspect.isfunction(value) or inspect.isclass(value) or _is_compiled(value):
            return self._pack_named(value)
        if hasattr(value, "__array__"):
            return encode(value, readable=True)
        return self._once(value, self._object)

    def _pack_named(self, value: Any) -> Any:
        module = pickle.whichmodule(value, value.__name__)  # type: ignore[attr-defined]
        if not _is_private(module):
            return {"import": _public_name(value, module)}
        if not (inspect.isfunction(value) or inspect.isclass(value)):  # a cache round a function
            return self.pack(value.__wrapped__)
        return self._once(value, self._function if inspect.isfunction(value) else self._class)

    def _once(self, value: Any, describe: Callable[[Any], dict[str, Any]]) -> Any:
        """Refer to an entry in `code`, so that one object stays one object."""
        if id(value) not in self._places:
            self._places[id(value)] = place = len(self.code)
            self.taken.append(value)
            self.code.append({})  # before what it uses, which may use it in turn
            self.code[place] = describe(value)
        return {"code": self._places[id(value)]}

    def _object(self, value: Any) -> Any:
        def call(function: Any, /, *arguments: Any, **keywords: Any) -> Any:
            return {"call": self.pack([function, arguments, keywords])}

        if isinstance(value, partial):
            return call(partial, value.func, *value.args, **value.keywords)
        if isinstance(value, set | frozenset):
            return call(type(value), sorted(value, key=repr))
        if isinstance(value, tuple):
            return call(type(value), *value)
        if isinstance(value, SimpleNamespace):
            return call(SimpleNamespace, **vars(value))
        if dataclasses.is_dataclass(value):
            return call(type(value), **given_fields(value))
        if isinstance(value, re.Pattern):
            return call(re.compile, value.pattern, value.flags)
        try:
            function, arguments = value.__reduce__()
            if function.__module__ != copyreg.__name__:
                return call(function, *arguments)
        except (TypeError, ValueError):
            pass
        raise BrokenCheck(f"students can't be given {value!r:.80}: use plain values and functions")

    def _function(self, function: FunctionType) -> dict[str, Any]:
        code = function.__code__
        node = _definition(code)
        node.args.defaults, node.args.kw_defaults = [], [None] * len(node.args.kwonlyargs)
        if isinstance(node, ast.FunctionDef):
            node.decorator_list = []  # a decorator's own function is taken separately
            name, text = node.name, ast.unparse(node)
        else:
            name, text = "function", f"function = {ast.unparse(node)}"
        for step in instructions(code):
            if step.opname == "IMPORT_NAME" and _is_private(step.argval):
                raise BrokenCheck(f"{name} imports {step.argval}: do that at the top of its file")
        cells = zip(code.co_freevars, function.__closure__ or (), strict=True)
        uses = {n: function.__globals__[n] for n in global_names(code) if n in function.__globals__}
        uses |= {free: cell.cell_contents for free, cell in cells}
        defaults = self.pack([function.__defaults__, function.__kwdefaults__])
        return {"name": name, "text": text, "uses": self._used(uses, node), "defaults": defaults}

    def _class(self, kind: type) -> dict[str, Any]:
        module = sys.modules[kind.__module__]
        nodes = _definitions(Path(str(module.__file__)).read_bytes())
        classes = (node for node in nodes if isinstance(node, ast.ClassDef))
        node = copy.deepcopy(next(node for node in classes if node.name == kind.__name__))
        for part in ast.walk(node):  # annotations would only bring more names along
            for field in "annotation", "returns":
                if getattr(part, field, None):
                    setattr(part, field, ast.Name("object", ast.Load()))
        names = [name for name in names_in(node, ast.Load) if name != node.name]
        uses = {name: vars(module)[name] for name in names if name in vars(module)}
        return {"name": node.name, "text": ast.unparse(node), "uses": self._used(uses, node)}

    def _used(self, variables: dict[str, Any], node: ast.AST) -> Any:
        """Of a module that students lack, only the attributes that the code names."""
        named = {part.attr for part in ast.walk(node) if isinstance(part, ast.Attribute)}

        def cut_down(value: Any) -> Any:
            if not (isinstance(value, ModuleType) and _is_private(value.__name__)):
                return value
            return SimpleNamespace(**{k: v for k, v in vars(value).items() if k in named})

        return self.pack({name: cut_down(value) for name, value in variables.items()})


def given_fields(instance: Any) -> dict[str, Any]:
    """The fields of a dataclass that aren't just their defaults."""
    values = ((field, getattr(instance, field.name)) for field in dataclasses.fields(instance))
    return {field.name: value for field, value in values if value is not field.default}


def _is_compiled(value: Any) -> bool:
    """Whether this is a routine such as `len` or `np.exp`, and not an object's method."""
    owner = getattr(value, "__self__", None)
    is_free = owner is None or inspect.ismodule(owner)
    return callable(value) and hasattr(value, "__name__") and is_free


def _is_private(module: str) -> bool:
    """Whether a module is one that students don't have."""
    parts = module.split(".")
    if parts[0] in ("autograder", "lib"):
        return parts[:2] == ["autograder", "checks"] and any(p in PRIVATE for p in parts[2:3])
    if parts[0] in sys.modules:
        file = getattr(sys.modules[parts[0]], "__file__", None)
    else:
        file = getattr(find_spec(parts[0]), "origin", None)
    return bool(file and Path(file).is_file() and is_learners(file))


def _public_name(value: Any, module: str) -> str:
    """The shortest name to import a value by, since inner modules change between versions."""
    name = getattr(value, "__qualname__", value.__name__)
    for outer in accumulate(module.split("."), "{}.{}".format):
        if vars(sys.modules[outer]).get(name) is value:
            return f"{outer}:{name}"
    if "<" in name:
        raise BrokenCheck(f"students can't be given {value!r:.80}: use a function of your own")
    return f"{module}:{name}"


@cache
def _definitions(source: bytes) -> list[Any]:
    """Every function, lambda and class in a file's text."""
    kinds = ast.FunctionDef, ast.Lambda, ast.ClassDef
    return [node for node in ast.walk(ast.parse(source)) if isinstance(node, kinds)]


def _definition(code: CodeType) -> ast.FunctionDef | ast.Lambda:
    """The source of some code: of several on its line, the smallest with all its instructions."""
    spots = [(row, column) for row, _, column, end in code.co_positions() if row and end]

    def is_candidate(node: Any) -> bool:
        first = min(n.lineno for n in [node, *getattr(node, "decorator_list", [])])
        if first != code.co_firstlineno or isinstance(node, ast.ClassDef):
            return False
        names = {a.arg for a in ast.walk(node.args) if isinstance(a, ast.arg)}
        return names >= set(code.co_varnames[: code.co_argcount])

    def fit(node: Any) -> tuple[int, int]:
        start, end = (node.lineno, node.col_offset), (node.end_lineno, node.end_col_offset)
        return sum(start <= spot < end for spot in spots), -len(ast.dump(node))

    nodes = filter(is_candidate, _definitions(Path(code.co_filename).read_bytes()))
    return copy.deepcopy(max(nodes, key=fit))
