"""Which notebook-wide names a cell's code reads and binds, found without running it."""

import ast
import re
import symtable
import textwrap
import warnings
from dataclasses import dataclass
from functools import lru_cache

MOST_PARSED = 100_000  # characters; a syntax tree takes hundreds of times the memory
WORD = re.compile(r"[^\W\d]\w*")
DEFINITION = re.compile(r"^def\s+(\w+)|^(\w+)\s*=\s*lambda\b", re.MULTILINE)
ESCAPE = re.compile(r"^([ \t]*)[%!].*", re.MULTILINE)
# These wrap a cell without changing its meaning; some would hide its names or run it many times.
WRAPPER = re.compile(r"\A\s*%%(time|timeit|capture|prun)\b.*")
# With one of these, a name may be reached through a string.
INDIRECT = {"eval", "exec", "globals", "locals", "vars", "getattr", "get_ipython"}


@dataclass(frozen=True)
class Names:
    binds: frozenset[str]
    functions: frozenset[str]  # defined at the top level
    reads: frozenset[str] = frozenset()
    reads_now: frozenset[str] = frozenset()  # as the cell runs, from the cells above it
    reads_later: frozenset[str] = frozenset()  # whenever one of its functions is called
    data: frozenset[str] = frozenset()  # bound to something that could be changed in place
    handles: frozenset[str] = frozenset()  # followed by a dot, or by an assignment to an item
    stubs: frozenset[str] = frozenset()  # functions left unwritten; in no other field but `binds`
    is_prose: bool = False  # only comments, or not Python at all


def unwrapped(source: str) -> str:
    return textwrap.dedent(WRAPPER.sub("#", source, count=1))  # as IPython forgives an indent


@lru_cache(1024)
def names_in(source: str) -> Names:
    source = unwrapped(source)
    readings = [source, ESCAPE.sub(r"\1get_ipython()", source)]
    for python in readings if len(source) <= MOST_PARSED else []:
        try:
            with warnings.catch_warnings(action="ignore"):
                tree, table = ast.parse(python), symtable.symtable(python, "cell", "exec")
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
        return _analyse(source, tree, table)
    words = frozenset(WORD.findall(source))
    if functions := _functions(source):  # IPython may still run it, and any word may be a name
        return Names(words, functions, reads=words, reads_now=words, reads_later=words)
    return Names(words, functions, is_prose=bool(words))


def _functions(source: str) -> frozenset[str]:
    return frozenset(match[1] or match[2] for match in DEFINITION.finditer(source))


def _analyse(source: str, tree: ast.Module, table: symtable.SymbolTable) -> Names:
    top = table.get_symbols()
    inner = [symbol for scope in _scopes(table) for symbol in scope if symbol.is_global()]
    reads = {symbol.get_name() for symbol in [*top, *inner] if symbol.is_referenced()}
    binds = {s.get_name() for s in [*top, *inner] if s.is_assigned() or s.is_imported()}
    definitions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    functions = {node.name for node in definitions if not is_stub(node)}
    stubs = {node.name for node in definitions} - functions
    functions |= _functions(source) & binds - stubs
    data = {s.get_name() for s in top if s.is_assigned()} - functions - stubs
    if any(symbol.is_assigned() for symbol in inner):
        data |= functions  # calling one may set a global
    later = {symbol.get_name() for symbol in inner}
    if reads & INDIRECT:
        later |= set(WORD.findall(source))
    return Names(
        frozenset(binds),
        frozenset(functions),
        frozenset(reads | later),
        frozenset(_read_before_set(tree)),
        frozenset(later),
        frozenset(data),
        frozenset(_handled(tree)),
        frozenset(stubs),
        is_prose=bool(source.strip()) and all(map(_is_text, tree.body)),
    )


def _read_before_set(tree: ast.Module) -> set[str]:
    reads: set[str] = set()
    assigned: set[str] = set()
    for statement in tree.body:
        body = statement.body if isinstance(statement, ast.FunctionDef) else []
        parts = [part for part in ast.iter_child_nodes(statement) if part not in body]
        names = [node for part in parts for node in ast.walk(part) if isinstance(node, ast.Name)]
        sure = isinstance(statement, ast.Assign)
        stored = {name for name in names if sure and isinstance(name.ctx, ast.Store)}
        reads |= {name.id for name in names if name not in stored} - assigned
        assigned |= {name.id for name in stored}
    return reads


def _handled(tree: ast.Module) -> set[str]:
    holders = [
        node.value
        for node in ast.walk(tree)
        if isinstance(node, ast.Attribute)
        or (isinstance(node, ast.Subscript) and not isinstance(node.ctx, ast.Load))
    ]
    return {node.id for held in holders for node in ast.walk(held) if isinstance(node, ast.Name)}


def _scopes(table: symtable.SymbolTable) -> list[list[symtable.Symbol]]:
    scopes, waiting = [], list(table.get_children())
    while waiting:
        scope = waiting.pop()
        scopes.append(scope.get_symbols())
        waiting += scope.get_children()
    return scopes


def _is_text(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def is_stub(function: ast.FunctionDef) -> bool:
    match [line for line in function.body if not _is_text(line)]:
        case [ast.Raise(ast.Name(error) | ast.Call(ast.Name(error)))]:
            return error == "NotImplementedError"
    return False
