"""Tell the student at which line a small edit makes their answer pass."""

from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace

from autograder.checks.calling.editing import NUMPY
from autograder.checks.display import quote
from autograder.checks.locating.edits import Edit
from autograder.checks.locating.general import TIERS
from autograder.checks.locating.search import find_cure
from autograder.grading.explain.edit_trials import MOST_CURES, EditTrials
from autograder.grading.explain.model_results import model_results
from autograder.grading.explain.pieces import pieces_of
from autograder.grading.explain.questions import PlainQuestion
from autograder.grading.explain.replaying import Replayer
from autograder.grading.judge.scores import Judged, judge
from autograder.grading.repair.assignment import Assignment
from autograder.grading.run.allowance import Allowance, NeedsMoreTime, OutOfTime
from autograder.grading.run.notebook_run import Surroundings, runs


@dataclass(frozen=True)
class LineFinder:
    judged: Judged
    assignment: Assignment
    surroundings: Surroundings

    def advice(
        self, questions: list[PlainQuestion], replayer: Replayer
    ) -> Iterator[tuple[str, str]]:
        """Pairs of a grade_id and advice. An edit that cures later questions spares a search."""
        models, waiting = model_results(self.assignment, self.surroundings), list(questions)
        answers = self.assignment.model_answers
        while waiting:
            question = waiting.pop(0)
            pieces = list(pieces_of(question, self.assignment.exercise_of.values()))
            if not (pieces and question.name in models):
                continue
            trials = EditTrials(question, pieces, models[question.name], replayer)
            scopes = [piece.scope(number, answers) for number, piece in enumerate(pieces)]
            found = cure.edits if (cure := find_cure(scopes, trials, TIERS)) else []
            if cures := [
                e for e in found if not pieces[e.place].takes_over_a_name(e.text, answers)
            ]:
                text = cures[0].text.replace(NUMPY, "__import__('numpy')")
                version = pieces[cures[0].place].version(text)
                for each in self._cured([question, *waiting], *version):
                    yield [*each.failed][-1], "\n\n".join(_in_words(cures))
                    waiting = [other for other in waiting if other is not each]

    def _cured(
        self, questions: list[PlainQuestion], place: int, source: str
    ) -> list[PlainQuestion]:
        """The questions that get full marks with this cell, provided no test loses points."""
        cells, before = list(self.judged.code.cells), self.judged.scores
        cells[place] = replace(cells[place], source=source)
        del cells[max(cells.index(question.tests[-1]) for question in questions) + 1 :]
        tests = [test for test in before if test in {c.origin for c in cells} and not test.checks]
        tries = runs(cells, self.surroundings, Allowance(self.assignment.limits, patient=False))
        with suppress(NeedsMoreTime, OutOfTime), closing(tries):
            scores = judge(tries, tests).scores
            if all(scores[test].points >= before[test].points for test in tests):
                full = {test for test in tests if scores[test].is_full}
                return [q for q in questions if all(test.origin in full for test in q.tests)]
        return []


def _in_words(cures: list[Edit]) -> Iterator[str]:
    """The paragraphs of advice. Only the first cure was proved by a fresh grading."""
    first = cures[0].after
    change = "small changes" if first else "a small change"
    yield f"With {change} here, your answer passes all its tests."
    shown = {edit.line: edit for edit in (cures[0], first or cures[0])}
    for line in sorted(shown):
        yield from (quote(line, shown[line].columns), shown[line].kind.advice)
    if others := [quote(edit.line, edit.columns) for edit in cures[1:MOST_CURES]]:
        yield "The slip could instead be here:\n\n" + "\n".join(others)
