"""Read the source of an answer, and of the learner's other functions that it uses."""

import inspect
import linecache
import re
import textwrap
import tokenize
from collections.abc import Callable
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any

from autograder.checks.calling.isolating import own_functions

MOST_FUNCTIONS, MOST_CHARACTERS = 8, 8000


def read(answer: Callable[..., Any]) -> dict[FunctionType, tuple[int, str]]:
    """The first line's number and the text of each `def`. Empty if the answer's can't be read."""
    functions = own_functions(answer)[:MOST_FUNCTIONS]
    texts = {f: text for f in functions if (text := _text(f.__code__, f.__code__.co_filename))}
    return texts if inspect.unwrap(answer) in functions[:1] and functions[0] in texts else {}


@lru_cache(maxsize=64)
def _text(code: CodeType, filename: str) -> tuple[int, str] | None:
    """A function's source. The cache needs the filename, as two cells' code can be equal."""
    # `inspect.getsource` would first look through every loaded module, which takes far longer.
    first = code.co_firstlineno
    try:
        text = textwrap.dedent("".join(inspect.getblock(linecache.getlines(filename)[first - 1 :])))
    except (SyntaxError, tokenize.TokenError):
        return None
    start = re.search(rf"^def {code.co_name}\b", text, re.MULTILINE)  # below any decorators
    if start is None or len(text) > MOST_CHARACTERS:
        return None
    return first + text.count("\n", 0, start.start()), text[start.start() :]
