"""Tell the student at which line a small edit makes their answer pass."""

from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import partial

from autograder.checks.display import quote
from autograder.checks.locating.edits import Edit
from autograder.checks.source import Line
from autograder.grading.explain.edit_trials import EditTrials
from autograder.grading.explain.model_results import model_results
from autograder.grading.explain.questions import Question
from autograder.grading.explain.remembering import remembered
from autograder.grading.explain.replaying import Replayer
from autograder.grading.judge.scores import Judged, judge
from autograder.grading.repair.assignment import Assignment
from autograder.grading.repair.recognise import SubmittedCell
from autograder.grading.run.allowance import Allowance, NeedsMoreTime, OutOfTime
from autograder.grading.run.launchers import Confined
from autograder.grading.run.notebook_run import Surroundings, runs


@dataclass(frozen=True)
class LineFinder:
    judged: Judged
    assignment: Assignment
    surroundings: Surroundings
    replayer: Replayer

    def advice(self, question: Question) -> str:
        # An edit is code that nobody wrote, so it never runs with the instructor's own rights.
        if not (isinstance(self.surroundings.launcher, Confined) and self.assignment.model_answers):
            return ""
        run_model = partial(model_results, self.assignment, self.surroundings)
        models = remembered(self.assignment, "model", run_model)
        if question.name not in models:
            return ""
        own, proved = question.own_cells, list[Edit]()

        def search() -> list[tuple[Edit, int, str]]:
            trials = EditTrials(question, self.replayer, models, partial(self._passes, question))
            cures = trials.cures(self.assignment.model_answers)
            proved.extend(edit for edit, _, _ in cures)
            return [(edit, own.index(cell), source) for edit, cell, source in cures]

        # The same answer needs no second search. But it is in another notebook, so prove it again.
        cures = remembered(self.assignment, (question.name, *(c.source for c in own)), search)
        edits = proved or [e for e, at, source in cures if self._passes(question, own[at], source)]
        return "\n\n".join(_in_words(edits)) if edits else ""

    def _passes(self, question: Question, edited: SubmittedCell, source: str) -> bool:
        """Whether, graded afresh, the question gets full marks and no test above it loses any."""
        cells = self.judged.code.cells
        cells = cells[: cells.index(question.tests[-1]) + 1]
        cells = [replace(cell, source=source) if cell is edited else cell for cell in cells]
        own, above = {test.origin for test in question.tests}, {cell.origin for cell in cells}
        tests = [t for t, s in self.judged.scores.items() if t in own or (s.is_full and t in above)]
        tries = runs(cells, self.surroundings, Allowance(self.assignment.limits, patient=False))
        with suppress(NeedsMoreTime, OutOfTime), closing(tries):
            return all(score.is_full for score in judge(tries, tests).scores.values())
        return False


def _in_words(cures: list[Edit]) -> Iterator[str]:
    if first := cures[0].after:
        shown = [(first.line, first)]
        shown += [
            (line, cures[0]) for line in _as_written(cures[0].line, first) if line != first.line
        ]
        change = (
            "a small change to each of these lines" if shown[1:] else "two changes to this line"
        )
    else:
        shown = [(edit.line, edit) for edit in cures]
        change = f"a small change to {'any one of these lines' if shown[1:] else 'this line'}"
    yield f"With {change}, your answer passes all its tests."
    for line, edit in sorted(shown, key=lambda each: each[0].number):
        yield from (quote(line, edit.columns), edit.kind.advice)


def _as_written(line: Line, first: Edit) -> list[Line]:
    """Where a line was before the first edit, unless that edit made it."""
    lines = enumerate(first.definition.lines, first.definition.first)
    numbers = [number for number, code in lines if code.strip() == line.code]
    numbers.sort(key=lambda number: abs(number - line.number))
    return [line._replace(number=number) for number in numbers[:1]]
