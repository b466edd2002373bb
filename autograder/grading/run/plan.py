"""Choose the cells that must run, and the moments at which each answer is tried."""

import re
from collections import defaultdict
from collections.abc import Iterable

from autograder.grading.repair.names import Names, names_in
from autograder.grading.repair.recognise import Step


class Plan:
    """The cells to run. A moment is a position in `steps`: just after that cell."""

    def __init__(self, steps: list[Step]) -> None:
        code = [step for step in steps if step.cell_type == "code"]
        self._names = {step: names_in(code_of(step)) for step in code}
        self._uses: defaultdict[str, list[frozenset[str]]] = defaultdict(list)
        for names in self._names.values():
            for function in names.functions:
                self._uses[function].append(names.reads)
        self._data = {name for names in self._names.values() for name in names.data}
        chosen = {step for step in code if not _can_be_skipped(step)} | set(code[:1])
        tested = {call.exercise for step in code if step.origin for call in step.origin.checks}
        while sources := self._sources_of(chosen, tested):
            chosen |= sources
        self.steps = [step for step in code if step in chosen]
        self.own_functions = {
            name for step in code if step.is_own for name in self._names[step].functions
        }

    def names(self, step: Step) -> Names:
        return self._names[step]

    def moments(self, exercise: str, test: Step) -> list[int]:
        """At the test, or at the answer's cell if that is below it; at a rewrite; at the end."""
        writers = [
            at for at, step in enumerate(self.steps) if exercise in self._names[step].functions
        ]
        answers = [at for at in writers if (cell := self.steps[at].origin) and cell.is_answer]
        first = max([self.steps.index(test), *answers])
        last = max([first, *writers])
        used = self.reach([exercise])
        later = any(self._names[step].binds & used for step in self.steps[last + 1 :])
        return sorted({first, last, len(self.steps) - 1 if later else last})

    def version(self, exercise: str, moment: int) -> int:
        """How many cells have defined this function, or one that it uses, by this moment."""
        used = self.reach([exercise])
        return sum(bool(self._names[step].functions & used) for step in self.steps[: moment + 1])

    def reach(self, names: Iterable[str]) -> set[str]:
        """These names, and all that the cells defining them as functions read."""
        found, waiting = set(), set(names)
        while waiting:
            found |= waiting
            cells = {reads for name in waiting for reads in self._uses.get(name, [])}
            waiting = {name for reads in cells for name in reads} - found
        return found

    def _sources_of(self, chosen: set[Step], tested: set[str]) -> set[Step]:
        """The other cells that bind a name which the chosen ones need, or could change it."""
        wanted = tested.union(*(self._names[step].reads_later for step in chosen))
        sources = set()
        for step, names in reversed(self._names.items()):
            # Our own cells never pass a value to a function in order to change it.
            touched = names.reads if step.is_own else names.handles
            if step in chosen or (names.binds | touched & self._data) & wanted:
                sources.add(step)
                wanted |= names.reads_now
        return sources - chosen


def code_of(step: Step) -> str:
    """What runs in the student's process. A `check` doesn't: the grader makes it from outside."""
    if step.origin is None or step.origin.is_answer or step.is_own:
        return step.source
    return step.origin.plain_test if step.is_test else step.origin.full_source


def _can_be_skipped(step: Step) -> bool:
    """Our own demonstrations, and a student's figures that were saved with the notebook."""
    if step.origin and step.origin.nbgrader:
        return False
    if step.origin and not step.is_own:
        return step.origin.shipped
    if re.search(r"import\s*\*", step.source):  # it could bind any name
        return False
    bundles = (output.get("data") for output in step.outputs if isinstance(output, dict))
    return any(isinstance(bundle, dict) and "image/png" in bundle for bundle in bundles)
