"""The ways to run a notebook, from the quickest to the most faithful."""

import builtins
import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cache, cached_property, partial

from autograder.grading.repair.names import BY_STRING, Names, names_in
from autograder.grading.repair.recognise import SubmittedCell
from autograder.grading.run.self_contained import is_self_contained, only_defines


class NotebookCode:
    """A notebook's code cells, and what their text says of them."""

    def __init__(self, cells: list[SubmittedCell]) -> None:
        self.cells = [cell for cell in cells if cell.cell_type == "code"]
        self.source = {cell: _code_of(cell) for cell in self.cells}
        self.names: dict[SubmittedCell, Names] = {c: names_in(s) for c, s in self.source.items()}
        tests = (cell.origin for cell in self.cells if cell.origin)
        self.exercises = {call.exercise for test in tests for call in test.checks}
        self.is_self_contained = cache(partial(is_self_contained, sources=self.source.values()))

    def reach(self, names: Iterable[str]) -> set[str]:
        """These names, and all those that the functions among them use."""
        found, waiting = set(), set(names)
        while waiting:
            found |= waiting
            waiting = {used for name in waiting for used in self._uses.get(name, ())} - found
        return found

    def likely_needed(self) -> tuple[set[SubmittedCell], set[SubmittedCell]]:
        """The cells for a quick run, and further ones of which only the imports are needed.

        The course's demonstrations are left out, but for those that make a name in use.
        """
        whole = {cell for cell in self.cells if not cell.is_demonstration} | set(self.cells[:1])
        if any(self.names[cell].reads & BY_STRING for cell in whole):
            return set(self.cells), set()
        while True:
            used_later = (self.names[cell].reads_later.values() for cell in whole)
            wanted = self.exercises.union(*(names for cell in used_later for names in cell))
            size, for_imports = len(whole), set()
            for cell in reversed(self.cells):
                made = self.names[cell].binds & wanted
                if cell in whole or made - self.names[cell].imports:
                    whole.add(cell)
                    wanted |= self.names[cell].reads_now
                elif made:
                    for_imports.add(cell)
            if len(whole) == size:
                return whole, for_imports

    @cached_property
    def needed_early(self) -> dict[SubmittedCell, list[SubmittedCell]]:
        """For each of the student's cells that needs a name from further down, what to run first.

        Such a cell worked for them, since they ran the cells in another order.
        """
        maker = {n: c for c in reversed(self.cells) if not c.is_test for n in self.names[c].binds}
        early, bound = {}, set(vars(builtins))
        for cell in self.cells:
            first: list[SubmittedCell] = []
            missing = set(self.names[cell].requires if cell.is_own else ())
            while missing := (missing - bound) & maker.keys():
                first.insert(0, maker[min(missing)])
                bound |= self.names[first[0]].binds
                missing |= self.names[first[0]].requires
            if first:
                early[cell] = first
            bound |= self.names[cell].binds
        return early

    @cached_property
    def _uses(self) -> dict[str, set[str]]:
        uses: defaultdict[str, set[str]] = defaultdict(set)
        for names in self.names.values():
            for function, used in names.reads_later.items():
                uses[function] |= used
        return uses


@dataclass(frozen=True, eq=False)
class Plan:
    """Which cells to run, and how. A moment is a position in `cells`: just after that cell."""

    code: NotebookCode
    cells: list[SubmittedCell]
    is_quick: bool = False  # it may leave out cells, and gives each only a short time
    is_forgiving: bool = False  # it goes on past errors, and runs a cell early if one needs it
    only_imports: Collection[SubmittedCell] = ()  # the rest of these cells is left out

    @property
    def end(self) -> int:
        return len(self.cells) - 1

    def moments(self, exercise: str) -> list[int]:
        """When to try an answer: at each of its checks, after its last rewrite, and at the end."""
        check = re.compile(rf"\bcheck\(\s*{exercise}\b")
        checks, rewrites = [], []
        for at, cell in enumerate(self.cells):
            if cell.origin and cell.is_test:
                checks += [at for call in cell.origin.checks if call.exercise == exercise]
            elif check.search(cell.source):
                # The lines below a check mustn't run before it.
                checks.append(at - 1 if check.match(cell.source) else at)
            if cell.is_own and exercise in self.code.names[cell].functions:
                rewrites.append(at)
        rewrites = [at for at in rewrites if at > min(checks, default=-1)]
        return sorted({*checks, *rewrites[-1:], self.end})

    def is_same_answer(self, exercise: str, earlier: int, later: int) -> bool:
        """Whether the cells between two moments leave alone all that the answer uses."""
        between = self._between(earlier, later)
        if not between or not self.code.is_self_contained(exercise):
            return not between and earlier <= later
        used = self.code.reach([exercise])
        return not any(self.code.names[cell].binds & used for cell in between)

    def may_change(self, exercise: str, earlier: int, later: int) -> bool:
        """Whether the answer may act differently later, if only through a library's settings."""
        own = (cell for cell in self._between(earlier, later) if cell.is_own)
        return not (
            self.is_same_answer(exercise, earlier, later)
            and all(only_defines(cell.source) for cell in own)
        )

    def version(self, function: str, moment: int) -> SubmittedCell | None:
        """The latest cell to have defined this function, or one that it uses."""
        used = self.code.reach([function])
        cells = reversed(self.cells[: moment + 1])
        return next((cell for cell in cells if self.code.names[cell].functions & used), None)

    def _between(self, earlier: int, later: int) -> list[SubmittedCell]:
        return [cell for cell in self.cells[earlier + 1 : later + 1] if self.code.source[cell]]


def plans(code: NotebookCode) -> list[Plan]:
    """The plans to try in turn. The last, Restart & Run All, is the only one for plain tests."""
    faithful = Plan(code, code.cells)
    if not code.exercises:
        return [faithful]

    def in_order(cells: Collection[SubmittedCell]) -> list[SubmittedCell]:
        chosen = (cell for cell in code.cells if cell in cells)
        return [each for cell in chosen for each in (*code.needed_early.get(cell, ()), cell)]

    whole, for_imports = code.likely_needed()
    for_imports -= {cell for cells in code.needed_early.values() for cell in cells}
    quick = Plan(
        code,
        in_order(whole | for_imports),
        is_quick=True,
        is_forgiving=True,
        only_imports=for_imports,
    )
    return [quick, Plan(code, in_order(set(code.cells)), is_forgiving=True), faithful]


def _code_of(cell: SubmittedCell) -> str:
    """What runs in the student's process. A `check` doesn't: the grader makes it from outside."""
    if cell.origin is None or cell.origin.is_answer or not cell.is_tracked:
        return cell.source
    return cell.origin.plain_test if cell.is_test else cell.origin.full_source
