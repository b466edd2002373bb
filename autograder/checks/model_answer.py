"""Read an exercise's model answer out of its lesson, with just the statements that it needs."""

import ast
import json
import linecache
import re
from collections.abc import Callable, Iterator
from contextlib import chdir, nullcontext
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from autograder.checks.model import BrokenCheck
from autograder.checks.source import names_in
from autograder.class_folder import ClassFolder
from autograder.lessons import SOLUTIONS


@dataclass(frozen=True, eq=False)
class _Statement:
    text: str
    reads: set[str]
    binds: set[str]
    alters: set[str]  # such as `rates` in `rates["a"] = 1`, or any name that a loop sets


class ModelAnswer:
    def __init__(self, name: str, text: str, others: list[_Statement], lesson: Path) -> None:
        self.name, self.lesson = name, lesson
        self.text = text  # its own `def`
        self._others = others  # the lesson's other statements, up to its check
        self._variables = cache(self._run)

    def function(self, text: str | None = None) -> Callable[..., Any]:
        """The model answer, or this text in its place."""
        variables = dict(self._variables(self.setting(text)))
        _execute(text or self.text, variables)
        return variables[self.name]  # type: ignore[no-any-return]

    def edited(self, edit: dict[str, str]) -> str:
        for old in edit:
            if old not in self.text:
                raise BrokenCheck(f"an edit replaces {old!r}, which isn't in the model answer")
        pieces = "|".join(map(re.escape, sorted(edit, key=len, reverse=True)))
        return re.sub(pieces, lambda found: edit[found[0]], self.text)

    def setting(self, text: str | None = None) -> str:
        """The lesson's imports, helpers and constants that it uses, or that this text does."""
        names = map(_free_names, ast.parse(text or self.text).body)
        needed, wanted = [], set().union(*names) - {self.name}
        for statement in reversed(self._others):
            if (statement.binds | statement.alters) & wanted:
                needed.append(statement.text)
                if not statement.alters:
                    wanted -= statement.binds
                wanted |= statement.reads
        return "\n".join(reversed(needed))

    def _run(self, setting: str) -> dict[str, Any]:
        variables: dict[str, Any] = {"__name__": "model_answer", "np": np}  # for edits
        # A class's notebook may read the files beside it.
        with chdir(self.lesson.parent) if self.lesson.suffix == ".ipynb" else nullcontext():
            _execute(setting, variables)
        return variables


def _execute(text: str, variables: dict[str, Any]) -> None:
    """Run code as a notebook runs a cell, so that its lines can be read and traced."""
    name = f"<model answer {hash(text)}>"
    linecache.cache[name] = (len(text), None, text.splitlines(keepends=True), name)
    exec(compile(text, name, "exec", dont_inherit=True), variables)


def course_answer(name: str) -> ModelAnswer:
    for path in sorted(SOLUTIONS.glob("*.py")):
        cells = re.split(r"(?m)^# %%.*\n", path.read_text("utf-8"))
        if answer := _answer_in(name, cells, path):
            return answer
    raise BrokenCheck(f"no lesson in {SOLUTIONS} has a model answer and a check for {name}")


def class_answer(name: str, folder: ClassFolder) -> ModelAnswer:
    for lesson in folder.lessons():
        for path in (folder.source(lesson, notebook) for notebook in folder.notebooks(lesson)):
            if answer := _answer_in(name, _code_cells(path), path):
                return answer
    raise BrokenCheck(
        f"its results come from the model answer, but no saved notebook in source/ has both "
        f"`def {name}` and `check({name})`"
    )


def _code_cells(path: Path) -> list[str]:
    try:
        cells = json.loads(path.read_bytes())["cells"]
        return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except (ValueError, LookupError, TypeError):
        return []  # releasing it says what is wrong


def _answer_in(name: str, cells: list[str], lesson: Path) -> ModelAnswer | None:
    """The function as it stands when the lesson first checks it."""
    call = re.compile(rf"(?m)^check\(\s*{re.escape(name)}\b")
    end = next((place for place, cell in enumerate(cells) if call.search(cell)), 0)
    statements = [statement for cell in cells[:end] for statement in _statements(cell)]
    own = next((s for s in reversed(statements) if name in s.binds), None)
    if own is None:
        return None
    return ModelAnswer(name, own.text, [s for s in statements if s is not own], lesson)


@lru_cache(maxsize=512)
def _statements(cell: str) -> list[_Statement]:
    try:
        body = ast.parse(cell).body
    except SyntaxError:
        plain = re.sub(r"(?m)^(\s*)[%!].*", r"\1pass", cell)  # without IPython's commands
        return _statements(plain) if plain != cell else []
    lines, statements = cell.split("\n"), []
    for node in body:
        first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
        text = "\n".join(lines[first - 1 : node.end_lineno])
        binds, alters = set(_bound(node)), set(_altered(node))
        statements.append(_Statement(text, _free_names(node) | alters, binds, alters))
    return statements


def _free_names(node: ast.stmt) -> set[str]:
    names = set(names_in(node, ast.Load))
    if isinstance(node, ast.FunctionDef):
        own = {part.arg for part in ast.walk(node) if isinstance(part, ast.arg)}
        return names - own - set(names_in(node, ast.Store)) | set(names_in(node.args))
    return names


def _bound(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.FunctionDef(name) | ast.ClassDef(name) | ast.Name(name, ast.Store()):
            yield name
        case ast.alias(name, other_name):
            yield other_name or name.partition(".")[0]
        case _:
            for child in ast.iter_child_nodes(node):
                yield from () if isinstance(child, ast.comprehension) else _bound(child)


def _altered(node: ast.stmt) -> Iterator[str]:
    match node:
        case ast.Import(aliases):  # `import scipy.stats` adds to an earlier `import scipy.special`
            yield from (alias.name.partition(".")[0] for alias in aliases if not alias.asname)
        case ast.Assign(targets):
            for target in targets:
                if isinstance(target, ast.Subscript | ast.Attribute):
                    yield from names_in(target.value)
        case ast.AugAssign(target):
            yield from names_in(target)
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), method))) if method in _ALTERING:
            yield name
        case ast.For() | ast.While() | ast.If() | ast.With() | ast.Try():
            yield from _bound(node)
            for child in ast.iter_child_nodes(node):
                if isinstance(child, ast.stmt):
                    yield from _altered(child)


_ALTERING = {"append", "extend", "insert", "add", "update", "remove", "pop", "sort", "fit"}
