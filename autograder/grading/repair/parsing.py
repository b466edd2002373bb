"""Read a cell as Python without running it, and set aside the parts that aren't Python."""

import ast
import re
import sys
import textwrap
import warnings
from dataclasses import dataclass
from functools import lru_cache

MOST_PARSED = 100_000  # characters; a syntax tree takes hundreds of times the memory
MOST_TRIES = 200  # at parsing the parts of one broken cell

# These wrap a cell without changing its meaning; some would hide its names or run it many times.
WRAPPER = re.compile(r"\A\s*%%((time|timeit|prun)\b.*|capture( --\S+)*[ \t]*(?=\n))")
# A line for IPython, as a magic, a shell command or a request for help is.
ESCAPE = re.compile(r"^([ \t]*)([\w, ]+=\s*[%!].*|[%!?].*|[\w.*]+\?\??[ \t]*)$", re.MULTILINE)
HARMLESS_ESCAPE = re.compile(
    r"!(?!!)|\?|[\w.*]+\?|%(matplotlib|config|pip|conda|load_ext|autoreload)\b"
)
ONLY_FOR_IPYTHON = re.compile(r"\A\s*(%%|>>>|In \[)")
F_STRING = re.compile(r"""\b([fF])(["'])((?:\{(?:[^{}\n]|\{[^{}\n]*\})*\}|(?!\2)[^{\n])+)\2""")
STATEMENT_START = re.compile(r"[^\s#]")


@dataclass(frozen=True, eq=False)
class Code:
    source: str  # without any wrapper, and with any broken parts commented out
    python: str | None  # the same with stand-ins for IPython's lines, or None if it can't be read
    tree: ast.Module
    error: SyntaxError | None = None  # the first in the cell, if parts were commented out


def unwrapped(source: str) -> str:
    """The cell with no wrapper. Like IPython, this forgives an indent and drops blank lines."""
    source = textwrap.dedent(WRAPPER.sub("", source, count=1)).lstrip("\n")
    if sys.version_info < (3, 12) and len(source) <= MOST_PARSED:
        return _with_older_f_strings(source)
    return source


def _with_older_f_strings(source: str) -> str:
    """Since Python 3.12, f"{row["name"]}" is valid. Before that, it needs triple quotes."""
    older = F_STRING.sub(r"\1\2\2\2\3\2\2\2", source)
    if older != source and not isinstance(_parse(source), Code) and isinstance(_parse(older), Code):
        return older
    return source


@lru_cache(1024)
def read_code(source: str) -> Code:
    source = unwrapped(source)
    if len(source) > MOST_PARSED or ONLY_FOR_IPYTHON.match(source):
        return Code(source, None, ast.Module([], []))
    code = _parse(source)
    if isinstance(code, Code):
        return code
    rest = _parse("\n".join(_valid_parts(source.split("\n"))))
    if isinstance(rest, Code):
        return Code(rest.source, rest.python, rest.tree, code)
    return Code(source, None, ast.Module([], []))


def _parse(source: str) -> Code | SyntaxError:
    error = SyntaxError("the code is nested too deeply")
    for python in dict.fromkeys([source, ESCAPE.sub(_stand_in, source)]):
        try:
            with warnings.catch_warnings(action="ignore"):
                return Code(source, python, ast.parse(python, "this cell"))
        except SyntaxError as found:
            error = found
        except (ValueError, RecursionError, MemoryError):
            break
    return error


def _stand_in(escape: re.Match[str]) -> str:
    return escape[1] + ("pass" if HARMLESS_ESCAPE.match(escape[2]) else "get_ipython()")


def _valid_parts(lines: list[str]) -> list[str]:
    """The lines, with each top-level statement that isn't valid replaced by comments."""
    kept: list[str] = []
    start, end = 0, len(lines)
    for _ in range(MOST_TRIES):
        if start == len(lines):
            break
        result = _parse("\n".join(lines[start:end]))
        if isinstance(result, Code) and (_is_boundary(lines, end) or _ends_in_return(result.tree)):
            kept += lines[start:end]
            start, end = end, len(lines)
        elif end > start + 1:
            line = result.lineno if isinstance(result, SyntaxError) else None
            end = max(start + 1, min(end - 1, start + (line or end)))
        else:
            end = next(at for at in range(start + 1, len(lines) + 1) if _is_boundary(lines, at))
            kept += ["#"] * (end - start)
            start, end = end, len(lines)
    return kept


def _is_boundary(lines: list[str], at: int) -> bool:
    """Whether the next line that holds code begins a top-level statement."""
    following = next((line for line in lines[at:] if line.strip()[:1] not in ("", "#")), "end")
    return bool(STATEMENT_START.match(following))


def _ends_in_return(tree: ast.Module) -> bool:
    """Whatever follows a function's `return` can't be a part of its work."""
    match tree.body:
        case [*_, ast.FunctionDef(body=[*_, ast.Return()])]:
            return True
    return False


def is_text(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def is_stub(node: ast.stmt) -> bool:
    """Whether this is a function that was left as it was handed out."""
    body = node.body if isinstance(node, ast.FunctionDef) else []
    match [line for line in body if not is_text(line)]:
        case [ast.Raise(ast.Name(error) | ast.Call(ast.Name(error)))]:
            return error == "NotImplementedError"
    return False
