"""Prove, from the code alone, that an answer can't be affected by the cells that were left out.

An answer is self-contained if every name that it uses, directly or through a helper, is made in
only one way in the whole notebook: as a plain function, a constant or an import of a library.
Whenever that isn't certain, the answer isn't self-contained.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from autograder.grading.repair.names import name_bound_by, names_in
from autograder.grading.repair.parsing import is_stub, is_text, read_code

LIBRARIES = re.compile(
    "numpy|scipy|pandas|sklearn|requests|lib|math|statistics|random|collections|itertools"
    "|functools|operator|copy|datetime|decimal|fractions|json|re|time|typing|warnings"
)
# Ways to reach a file, the notebook's variables or IPython's record of results.
REACHES_OUT = re.compile(
    r"open\w*|load\w*|read_\w+|\w*from(file|txt|regex)|memmap|\w+(File|Store)|query|eval|getattr"
    r"|__(?!name__)\w+__|_+|_i*\d+|In|Out"
)


@dataclass(frozen=True)
class _Definition:
    identity: str  # equal for two statements that make the same thing
    uses: frozenset[str] = frozenset()


def is_self_contained(function: str, sources: Iterable[str]) -> bool:
    made: defaultdict[str, set[_Definition | None]] = defaultdict(set)
    for source in sources:
        if names_in(source).is_opaque:
            return False
        for name, definition in _definitions(source):
            made[name].add(definition)
    seen, waiting = set(), {function}
    while waiting:
        seen.add(name := waiting.pop())
        if None in made[name] or len(made[name]) > 1:
            return False
        waiting |= {used for found in made[name] if found for used in found.uses} - seen
    return True


def only_defines(source: str) -> bool:
    """Whether running this cell does nothing but give names to functions and constants."""
    return not names_in(source).is_opaque and all(
        is_text(statement) or isinstance(statement, ast.FunctionDef) or _is_constant(statement)
        for statement in read_code(source).tree.body
    )


@lru_cache(1024)
def _definitions(source: str) -> tuple[tuple[str, _Definition | None], ...]:
    """Each name that the cell binds or assigns into, with None unless it is plainly defined."""
    found: list[tuple[str, _Definition | None]] = []
    for statement in read_code(source).tree.body:
        identity = f"{statement.lineno} {statement.col_offset} {source}"
        if isinstance(statement, ast.FunctionDef):
            if not is_stub(statement):  # a stub never replaces an answer
                found += _function(statement, identity, names_in(source).reads_later)
        elif isinstance(statement, ast.Import | ast.ImportFrom):
            found += _imports(statement)
        else:
            definition = _Definition(identity) if _is_constant(statement) else None
            found += [(name, definition) for name in _assigned(statement)]
    return tuple(found)


def _function(
    function: ast.FunctionDef, identity: str, reads_later: dict[str, frozenset[str]]
) -> Iterator[tuple[str, _Definition | None]]:
    uses = reads_later.get(function.name, frozenset())
    nodes = list(ast.walk(function))
    changed = {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
    changed |= uses & {name for node in nodes for name in _assigned_into(node)}
    yield from dict.fromkeys(changed).items()

    defaults = filter(None, [*function.args.defaults, *function.args.kw_defaults])
    imports = [node for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]
    words = [*uses, *(node.attr for node in nodes if isinstance(node, ast.Attribute))]
    is_plain = (
        not function.decorator_list
        and all(isinstance(value, ast.Name) or _is_literal(value) for value in defaults)
        and all(definition for node in imports for _, definition in _imports(node))
        and not any(map(REACHES_OUT.fullmatch, words))
    )
    signature = [*ast.walk(function.args), *ast.walk(function.returns or function.args)]
    uses |= {node.id for node in signature if isinstance(node, ast.Name)}
    yield function.name, _Definition(identity, uses) if is_plain else None


def _imports(statement: ast.Import | ast.ImportFrom) -> Iterator[tuple[str, _Definition | None]]:
    for alias in statement.names:
        path = alias.name if alias.asname else alias.name.partition(".")[0]
        name = alias.asname or path
        if isinstance(statement, ast.ImportFrom):
            path = f"{'.' * statement.level}{statement.module}.{alias.name}"
        parts = path.split(".")
        is_plain = LIBRARIES.fullmatch(parts[0]) and not REACHES_OUT.fullmatch(parts[-1])
        yield name, _Definition(path) if is_plain else None


def _assigned(statement: ast.stmt) -> Iterator[str]:
    for node in ast.walk(statement):
        yield from _assigned_into(node)
        if name := name_bound_by(node):
            yield name


def _assigned_into(node: ast.AST) -> list[str]:
    """The names in a target such as `np.log` or `settings["h"]`."""
    if isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
        return [part.id for part in ast.walk(node.value) if isinstance(part, ast.Name)]
    return []


def _is_constant(statement: ast.stmt) -> bool:
    match statement:
        case ast.Assign([ast.Name()], value):
            return _is_literal(value)
    return False


def _is_literal(value: ast.expr) -> bool:
    """A value that is written out in full and can't be changed in place."""
    kinds = ast.Constant | ast.Tuple | ast.UnaryOp | ast.BinOp
    return all(isinstance(node, kinds) for node in ast.walk(value) if isinstance(node, ast.expr))
