"""Put edited code in place of one of the learner's functions, for the length of a call."""

import gc
import re
import textwrap
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from types import CodeType, FunctionType
from typing import Any

import numpy as np

from autograder.checks.calling.guarding import HARMLESS, libraries
from autograder.checks.calling.inspecting import instructions
from autograder.checks.calling.isolating import (
    is_changeable,
    on_copies,
    outside_values,
    own_functions,
)
from autograder.checks.calling.noting import NOTE, with_notes
from autograder.checks.calling.reading import read

NUMPY = "_numpy"  # by this name an edit can use NumPy, whatever the learner imported
_BARE_EXCEPT = re.compile(r"\bexcept\s*:")


class Editor:
    def __init__(self, answer: Callable[..., Any]) -> None:
        self._functions = own_functions(answer)
        self._texts = read(answer)
        self.libraries = libraries(self._functions)
        self._has_state = any(
            function.__closure__
            or any(map(is_changeable, outside_values(function)))
            or "global " in self._texts.get(function, (0, ""))[1]
            for function in self._functions
        )

    def is_safe(self) -> bool:
        """Whether a `Guard` can keep every edit of this answer harmless, and stop it."""
        unread = [f for f in self._functions if f not in self._texts]
        with on_copies(self._functions) as uncopied:
            return (
                bool(self._texts)
                and self.libraries <= HARMLESS
                and not uncopied
                and not any(map(_catches, unread))
                and not any("finally" in text for _, text in self._texts.values())
            )

    @contextmanager
    def prepared(self) -> Iterator[None]:
        with ExitStack() as stack:
            if gc.isenabled():  # a collection would count against whichever edit it fell in
                stack.callback(gc.enable)
                gc.disable()
            for function, (_, text) in self._texts.items():
                function.__globals__[NUMPY] = np
                stack.callback(function.__globals__.pop, NUMPY, None)
                if _BARE_EXCEPT.search(text):
                    self._swap(function, text, stack)
            yield

    @contextmanager
    def edited(self, edit: tuple[int, str] | None) -> Iterator[None]:
        """Apply an edit, given as a function's place among those read and its new text."""
        with ExitStack() as stack:
            if self._has_state:
                stack.enter_context(on_copies(self._functions))
            if edit:
                self._swap(list(self._texts)[edit[0]], edit[1], stack)
            yield

    @contextmanager
    def noted(self, texts: list[str], note: Callable[[int, int, Any], Any]) -> Iterator[None]:
        """Use these texts for the functions, and pass every expression's value through `note`."""
        with self.edited(None), ExitStack() as stack:
            for place, (function, text) in enumerate(zip(self._texts, texts, strict=True)):
                function.__globals__[NOTE] = note
                stack.callback(function.__globals__.pop, NOTE, None)
                self._swap(function, with_notes(text, place), stack)
            yield

    def _swap(self, function: FunctionType, text: str, stack: ExitStack) -> None:
        old = function.__code__
        text = _BARE_EXCEPT.sub("except Exception:", text)  # or it would catch the guard's halt
        blank_lines = self._texts[function][0] - 1
        if old.co_freevars:
            text = f"def _({', '.join(old.co_freevars)}):\n{textwrap.indent(text, ' ')}"
            blank_lines -= 1
        code = compile("\n" * blank_lines + text, old.co_filename, "exec", dont_inherit=True)
        while code.co_name != old.co_name:
            code = [value for value in code.co_consts if isinstance(value, CodeType)][-1]
        function.__code__ = code
        stack.callback(setattr, function, "__code__", old)


def _catches(function: FunctionType) -> bool:
    return any(step.opname == "PUSH_EXC_INFO" for step in instructions(function.__code__))
