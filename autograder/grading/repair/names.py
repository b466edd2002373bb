"""Which notebook-wide names a cell's code reads and binds, found without running it."""

import ast
import re
import symtable
import warnings
from dataclasses import dataclass, field
from functools import lru_cache

from autograder.grading.repair.parsing import is_stub, read_code

IMPORTS = ast.Import, ast.ImportFrom
WORD = re.compile(r"[^\W\d]\w*")
DEFINITION = re.compile(r"^def\s+(\w+)|^(\w+)\s*=\s*lambda\b", re.MULTILINE)
# With one of these, any name may be reached through a string.
BY_STRING = {"eval", "exec", "globals", "locals", "vars"}
INDIRECT = BY_STRING | {"setattr", "get_ipython", "__builtins__"}


@dataclass(frozen=True, eq=False)
class Names:
    binds: frozenset[str]
    functions: frozenset[str]  # written at the top level, even if with a syntax error
    reads: frozenset[str]
    reads_now: frozenset[str]  # as the cell runs, from the cells above it
    # The notebook's names that each function or class uses when it is called.
    reads_later: dict[str, frozenset[str]] = field(default_factory=dict)
    stubs: frozenset[str] = frozenset()  # functions left unwritten
    requires: frozenset[str] = frozenset()  # without these, the cell stops with a NameError
    imports: frozenset[str] = frozenset()  # bound by an import at the top level
    is_opaque: bool = False  # it may read or bind names that its text doesn't show


@lru_cache(1024)
def names_in(source: str) -> Names:
    code = read_code(source)
    written = frozenset(match[1] or match[2] for match in DEFINITION.finditer(source))
    table = None if code.python is None else _symbol_table(code.python)
    if table is None:
        words = frozenset(WORD.findall(source))
        return Names(words, written, words, words, dict.fromkeys(written, words), is_opaque=True)

    inner: dict[str, list[symtable.Symbol]] = {}
    for scope in table.get_children():
        inner.setdefault(scope.get_name(), []).extend(_global_symbols(scope))
    symbols = [*table.get_symbols(), *(symbol for group in inner.values() for symbol in group)]
    reads = {symbol.get_name() for symbol in symbols if symbol.is_referenced()}
    binds = {s.get_name() for s in symbols if s.is_assigned() or s.is_imported()}
    later = {name: frozenset(s.get_name() for s in group) for name, group in inner.items()}
    definitions = [node for node in code.tree.body if isinstance(node, ast.FunctionDef)]
    finished = {node.name for node in definitions if not is_stub(node)}
    stubs = {node.name for node in definitions} - finished
    functions = finished | (written if code.error else written & binds) - stubs
    now, requires = _read_before_set(code.tree)
    requires &= {symbol.get_name() for symbol in table.get_symbols() if symbol.is_referenced()}
    aliases = [a for node in code.tree.body if isinstance(node, IMPORTS) for a in node.names]
    is_opaque = bool(reads & INDIRECT or re.search(r"\bimport\s*\*", source))
    if is_opaque:
        now = reads = reads | set(WORD.findall(source))
        later = dict.fromkeys(later, frozenset(reads))
    return Names(
        frozenset(binds | functions),
        frozenset(functions),
        frozenset(reads),
        frozenset(now),
        later,
        frozenset(stubs),
        frozenset(requires),
        frozenset(filter(None, map(name_bound_by, aliases))),
        is_opaque,
    )


def _symbol_table(python: str) -> symtable.SymbolTable | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return symtable.symtable(python, "cell", "exec")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _global_symbols(outermost: symtable.SymbolTable) -> list[symtable.Symbol]:
    found, waiting = [], [outermost]
    while waiting:
        scope = waiting.pop()
        found += [symbol for symbol in scope.get_symbols() if symbol.is_global()]
        waiting += scope.get_children()
    return found


def _read_before_set(tree: ast.Module) -> tuple[set[str], set[str]]:
    """The names that may be read before the cell sets them, and those that surely are."""
    maybe: set[str] = set()
    surely: set[str] = set()
    assigned: set[str] = set()
    maybe_assigned: set[str] = set()
    for statement in tree.body:
        body = statement.body if isinstance(statement, ast.FunctionDef) else []
        parts = [part for part in ast.iter_child_nodes(statement) if part not in body]
        nodes = [statement, *(node for part in parts for node in ast.walk(part))]
        names = [node for node in nodes if isinstance(node, ast.Name)]
        loaded = {name.id for name in names if isinstance(name.ctx, ast.Load)}
        stored = set(filter(None, map(name_bound_by, nodes)))
        maybe_assigned |= stored
        surely |= loaded - maybe_assigned
        if isinstance(statement, ast.Assign):
            maybe |= loaded - assigned
            assigned |= stored
        else:
            maybe |= {name.id for name in names} - assigned
    return maybe, surely


def name_bound_by(node: ast.AST) -> str | None:
    match node:
        case ast.Name(name, ast.Store() | ast.Del()) | ast.MatchMapping(rest=str(name)):
            return name
        case ast.alias(path, nickname):
            return nickname or path.partition(".")[0]
    return getattr(node, "name", None)  # of a function, a class, a caught error or a pattern
