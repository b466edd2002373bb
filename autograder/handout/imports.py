"""Find the files of ours that some others import, so that students get those and no more."""

import ast
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from autograder.handout.material import Files
from autograder.lessons import PACKAGE


def with_imports(files: Files) -> Files:
    """The files, by their paths from the top of the project, with all that they need."""
    found, waiting = dict(files), list(files)
    while waiting:
        name = waiting.pop()
        for needed in _needs(name, found[name]):
            if needed not in found:
                found[needed] = PACKAGE.parent / needed
                waiting.append(needed)
    return dict(sorted(found.items()))


@cache
def _needs(name: str, path: Path) -> list[str]:
    if path.suffix != ".py":
        return []
    package = name.split("/")[:-1]
    modules = [package, *_imported(ast.parse(path.read_bytes()), package)]
    ours = [parts for parts in modules if parts[0] in ("autograder", "lib")]
    stems = {"/".join(parts[:end]) for parts in ours for end in range(1, len(parts) + 1)}
    names = [f"{stem}{ending}" for stem in sorted(stems) for ending in (".py", "/__init__.py")]
    return [name for name in names if (PACKAGE.parent / name).is_file()]


def _imported(tree: ast.Module, package: list[str]) -> Iterator[list[str]]:
    nodes: list[ast.AST] = [tree]
    for node in nodes:  # as `ast.walk` does, but far quicker for skipping the expressions
        nodes += (part for part in ast.iter_child_nodes(node) if not isinstance(part, ast.expr))
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) + 1 - node.level] if node.level else []
            module = base + (node.module.split(".") if node.module else [])
            yield from ([*module, alias.name] for alias in node.names)
