"""Model-written answers, mostly a module for each lesson. tests/checks tries them all.

    RIGHT = {"exercise": [source, ...]}
    WRONG = {"exercise": {"mistake id": [source, ...]}}

An id is the answer's true mistake. Where several are true, join them with "+": any may be named.
While an exercise lists one of those ids, the answer must be told it. Otherwise, and under the key
None, it may be told anything but another mistake that the exercise lists.

A source is a cell that defines the exercise's function, or just that function's body. It runs
with `np` defined, after the module's `PRELUDE` if there is one.
"""

import linecache
import pkgutil
import re
import textwrap
from dataclasses import dataclass
from importlib import import_module

import numpy as np

from autograder.checks.catalogue import draw_cases, exercises


@dataclass(frozen=True)
class Answer:
    exercise: str
    source: str
    right: bool = True
    mistake: str | None = None
    prelude: str = ""

    @property
    def cell(self):
        source = textwrap.dedent(self.source).strip()
        if not re.search(rf"^(def {self.exercise}\(|{self.exercise} =)", source, re.MULTILINE):
            parameters = ", ".join(draw_cases(exercises()[self.exercise], None)[0].arguments)
            source = f"def {self.exercise}({parameters}):\n{textwrap.indent(source, '    ')}"
        return source

    def define(self):
        """Run the cell afresh, as a notebook would, and return the function."""
        source = self.cell
        name = f"cell-{hash(source)}"
        linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
        variables = {"np": np, "__name__": "__main__"}
        exec(textwrap.dedent(self.prelude), variables)
        exec(compile(source, name, "exec"), variables)
        return variables[self.exercise]


def all_answers():
    for found in pkgutil.iter_modules(__path__, f"{__name__}."):
        module = import_module(found.name)
        prelude = getattr(module, "PRELUDE", "")
        for exercise, sources in module.RIGHT.items():
            yield from (Answer(exercise, source, prelude=prelude) for source in sources)
        for exercise, mistakes in module.WRONG.items():
            for mistake, sources in mistakes.items():
                yield from (Answer(exercise, s, False, mistake, prelude) for s in sources)
