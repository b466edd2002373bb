"""Find the top-level statements that a test's result may depend on, from the code alone.

Where the code doesn't say, a statement is counted in. That can only turn a 0 into a hold.
"""

import ast
import builtins
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from autograder.grading.repair.names import WORD, name_bound_by, names_in
from autograder.grading.repair.parsing import read_code
from autograder.grading.repair.recognise import SubmittedCell

# These stand among the names: for all files, all figures, and any name that nothing visibly makes.
FILES, FIGURES, UNKNOWN = "<files>", "<figures>", "<unknown>"
READS_FILES = re.compile(
    r"\b(open|\w*load\w*|\w*read\w*|\w*from(file|txt)\w*|os|\w*Path|glob|connect|\w+File)\b"
)
WRITES_FILES = re.compile(
    r"""(?m)^\s*[!%]|(open|File|mode)\b.*["'][wax][bt+]?["']|\bos\.(?!path|environ|get|listdir)"""
    r"|\b(save\w*|to_\w+|dump|write\w*|m\w*kdir|makedirs|chdir|chmod|touch|\w*retrieve"
    r"|download\w*|extract\w*|shutil|system|subprocess|mount)\b"
)
# A call that starts with one of these changes a figure, and not the data that it is given.
DRAWING = {"plt", "sns", "seaborn", "px", "pylab", "matplotlib"}
SHOWING = {"print", "display"}
BUILT_IN = {*vars(builtins), "display", "get_ipython", FILES, FIGURES}
NOTHING: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Effects:
    reads: frozenset[str] = NOTHING
    assigns: frozenset[str] = NOTHING  # such as `a` in `a[0] = 1`
    may_alter: frozenset[str] = NOTHING  # such as `a` in `a.sort()` or `shuffle(a)`


@dataclass(frozen=True, eq=False)
class Statement:
    line: int
    text: str
    binds: frozenset[str]
    now: Effects
    later: Effects | None = None  # of calling the function or the class that it makes
    replaces: bool = False  # what its names held before no longer matters
    siblings: frozenset[str] = NOTHING  # for `a` in `import a, b`, the other packages


Step = tuple[SubmittedCell, Statement]


class Dependencies:
    def __init__(
        self, sources: dict[SubmittedCell, str], stopped_at: dict[SubmittedCell, int]
    ) -> None:
        """`stopped_at` has the line at which an error ended each cell that didn't finish."""
        self._stopped_at = stopped_at
        self._steps = [(cell, s) for cell, text in sources.items() for s in _statements_in(text)]
        self._made: set[str] = set()
        self._imported: set[str] = set()
        self._callables: defaultdict[str, list[Effects]] = defaultdict(list)
        for _, statement in self._steps:
            self._made |= statement.binds
            if statement.text.startswith(("import ", "from ")):
                self._imported |= statement.binds
            for name in statement.binds if statement.later else ():
                self._callables[name].append(statement.later or Effects())
        self.own_names = set(self._callables)  # the notebook's functions and classes

    def of_test(self, test: SubmittedCell) -> list[Step]:
        """What a test's failed statement depends on, or the whole test if no statement failed."""
        line = self._stopped_at.get(test)
        failed = [s for s in self._steps if s[0] is test and line in (None, 0, s[1].line)]
        if not failed:
            return []
        earlier = self._steps[: self._steps.index(failed[0])]
        wanted = {name for _, statement in failed for name in self._needs(statement.now)}
        return [*self._making(wanted, earlier, in_order=True), *failed]

    def of_function(self, name: str) -> list[Step]:
        """The statements that a function may depend on, in whatever order the cells ran."""
        wanted, size = self._needs(Effects(frozenset([name]))), 0
        while size < len(wanted):
            size = len(wanted)
            found = self._making(wanted, self._steps, in_order=False)
        return found

    def _making(self, wanted: set[str], steps: list[Step], in_order: bool) -> list[Step]:
        """The steps that make the wanted names. What they need is added to `wanted`."""
        found: list[Step] = []
        for cell, statement in reversed(steps):
            ended_its_cell = self._stopped_at.get(cell) == statement.line
            kept_from_running = ended_its_cell and found and found[-1][0] is cell
            if kept_from_running or self._changes(statement) & wanted:
                found.append((cell, statement))
                if in_order and statement.replaces:
                    wanted -= statement.binds
                wanted |= self._needs(statement.now)
        return found[::-1]

    def _with_calls(self, effects: Effects) -> list[Effects]:
        found = [effects]
        for caller in found:
            called = (e for name in caller.reads & self.own_names for e in self._callables[name])
            found += [effects for effects in called if effects not in found]
        return found

    def _needs(self, effects: Effects) -> set[str]:
        names = {name for part in self._with_calls(effects) for name in part.reads}
        return names | {UNKNOWN} if names - self._made - BUILT_IN else names

    def _changes(self, statement: Statement) -> set[str]:
        parts = self._with_calls(statement.now)
        altered = {name for part in parts for name in part.may_alter}
        altered -= self.own_names | self._imported
        return altered.union(statement.binds, *(part.assigns for part in parts))


@lru_cache(1024)
def _statements_in(source: str) -> tuple[Statement, ...]:
    code = read_code(source)
    if code.python is None:
        return (_opaque(0, source),)
    lines = code.source.split("\n")
    return tuple(found for node in code.tree.body for found in _statements(node, lines))


def _statements(node: ast.stmt, lines: list[str]) -> Iterator[Statement]:
    if isinstance(node, ast.Import):  # the grader imports each module by itself
        packages = frozenset(alias.name.partition(".")[0] for alias in node.names)
        for alias in node.names:
            text, name = f"import {alias.name}", frozenset([name_bound_by(alias) or ""])
            others = packages - {alias.name.partition(".")[0]}
            yield Statement(node.lineno, text, name, Effects(), replaces=True, siblings=others)
        return
    first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
    text = "\n".join(lines[first - 1 : node.end_lineno])
    names = names_in(text)
    effects = _effects(node, text, names.reads)
    if isinstance(node, ast.FunctionDef):
        name, now = frozenset([node.name]), Effects(names.reads_now)
        yield Statement(node.lineno, text, name, now, effects, replaces=True)
    elif names.is_opaque and not isinstance(node, ast.Assert | ast.ClassDef):
        yield _opaque(node.lineno, text)
    else:
        replaces = isinstance(node, ast.Assign | ast.ImportFrom)
        is_callable = isinstance(node, ast.ClassDef) or re.search(r"\b(lambda|def)\b", text)
        later = effects if is_callable else None
        yield Statement(node.lineno, text, names.binds, effects, later, replaces)


def _opaque(line: int, text: str) -> Statement:
    """A magic, a star import or a call of `exec`, which may read or make any name."""
    binds = frozenset(re.findall(r"(\w+)\s*(?=(?:,\s*\w+\s*)*=[^=])", text))
    words = frozenset(WORD.findall(text))
    changes = [UNKNOWN] if text.startswith("from ") else [UNKNOWN, FILES]
    for options in re.findall(r"(?m)^\s*%(.*)", text):  # as in `%%bash --out name`
        changes += WORD.findall(options)
    return Statement(line, text, binds, Effects(words, frozenset(changes)))


def _effects(statement: ast.stmt, text: str, reads: frozenset[str]) -> Effects:
    assigns, may_alter = set[str](), set[str]()
    for node in ast.walk(statement):
        match node:
            case ast.Global(names):
                assigns.update(names)
            case ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store() | ast.Del()):
                assigns.add(_root(node))
            case ast.Call(ast.Attribute(), keywords=keywords) if _root(node) in DRAWING:
                may_alter.update(_root(word.value) for word in keywords if word.arg == "ax")
            case ast.Call(ast.Attribute()):
                may_alter.add(_root(node))
            case ast.Expr(ast.Call() as call) if _root(call) not in DRAWING | SHOWING:
                may_alter.update(map(_root, [*call.args, *(w.value for w in call.keywords)]))
    shared = {FIGURES} if reads & DRAWING else set()
    read = shared | ({FILES} if READS_FILES.search(text) else set())
    written = shared | ({FILES} if WRITES_FILES.search(text) else set())
    bound = names_in(text).binds
    return Effects(reads | read, (reads | bound) & assigns | written, reads & may_alter)


def _root(node: ast.expr) -> str:
    """The name at the start of `a.b[0].c()`, if there is one."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""
