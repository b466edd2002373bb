"""The one rule: a failure that the surroundings may have caused has no final score.

It is final all the same if the student's own saved run shows it, or if nothing was attempted.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import PurePosixPath

from autograder.grading.causes import WORDS, Cause
from autograder.grading.judge.dependencies import Dependencies, Step
from autograder.grading.judge.error_causes import cause_of, causes_in_code
from autograder.grading.judge.saved_run import failed_alike, passed_at_home, shows_error
from autograder.grading.judge.scores import Judged, Score
from autograder.grading.repair.assignment import Assignment, LessonCell
from autograder.grading.repair.names import WORD, names_in
from autograder.grading.repair.recognise import SubmittedCell
from autograder.grading.run.notebook_run import Trouble

# The results of these libraries differ between versions in ways that can't all be listed.
CHANGEABLE = re.compile(r"\b(pandas|sklearn)\b")
BRINGS_NAMES = re.compile(r"%run\b|\bimport\s*\*|\bexec\(")
ENDS_PYTHON = re.compile(r"\b(_exit|abort|kill|ctypes|faulthandler|setrecursionlimit)\b")
ORDINARY_ERRORS = {"AssertionError", "NameError", "NotImplementedError"}


def held_tests(
    judged: Judged, cells: list[SubmittedCell], assignment: Assignment
) -> dict[str, Cause]:
    """The cause for which each failed test is held, if it is, by its grade_id."""
    review = _Review(judged, cells, assignment)
    lost = (test for test, score in judged.scores.items() if not score.is_full)
    return {test.grade_id: cause for test in lost if (cause := review.cause_for(test))}


class _Review:
    def __init__(self, judged: Judged, cells: list[SubmittedCell], assignment: Assignment) -> None:
        self._judged, self._cells, self._assignment = judged, cells, assignment

    def cause_for(self, test: LessonCell) -> Cause | None:
        score, cells = self._judged.scores[test], self._cells
        if broken := self._assignment.broken.get(test.grade_id):
            return broken
        if self._is_blank(test):
            return None
        is_unproved = test.grade_id in (self._assignment.shortfalls or ())
        if failed_alike(test, score, cells) and not is_unproved:
            return None
        steps, passed = self._steps(test, score), passed_at_home(test, score, cells)
        causes = [*self._met(score, steps, passed), *self._suspected(score, steps, passed)]
        if any(ENDS_PYTHON.search(statement.text) for _, statement in steps):
            causes = [cause for cause in causes if cause.kind != "crash"]
        causes += [Cause("model")] if is_unproved else []
        first = min(causes, key=lambda cause: list(WORDS).index(cause.kind), default=None)
        return first and self._without_secrets(first)

    @cached_property
    def _dependencies(self) -> Dependencies:
        results = self._judged.results.items()
        stops = {cell: r.stopped_at for cell, r in results if r.stopped_at is not None}
        return Dependencies(self._judged.code.source, stops)

    def _steps(self, test: LessonCell, score: Score) -> list[Step]:
        if score.failure:
            return self._dependencies.of_function(score.failure.call.exercise)
        copies = (cell for cell in self._judged.code.cells if cell.origin is test)
        return [step for cell in copies for step in self._dependencies.of_test(cell)]

    def _is_blank(self, test: LessonCell) -> bool:
        """Whether the answer above the test is untouched, and isn't written anywhere else."""
        code, above = self._judged.code, self._assignment.answer_above.get(test.grade_id)
        answer = next((cell for cell in code.cells if above and cell.origin is above), None)
        if answer is None or answer.is_own or "NotImplementedError" not in answer.source:
            return False
        asked = {call.exercise for call in test.checks} or code.names[answer].binds
        asked = asked or names_in(test.plain_test).reads - names_in(test.plain_test).binds
        own = (cell for cell in code.cells if cell.is_own)
        return not any(code.names[c].binds & asked or BRINGS_NAMES.search(c.source) for c in own)

    def _met(self, score: Score, steps: list[Step], passed: bool) -> Iterator[Cause]:
        """What went wrong in the calls of a check, and in the statements that the test needs."""
        calls = score.failure.troubles if score.failure else []
        causes = [self._cause(trouble) for trouble in calls]
        for cell, trouble in self._troubles(steps):
            if trouble.name == "shell" and not cell.is_own and self._is_needless(trouble.text):
                continue
            if passed or not shows_error(cell.saved_outputs, trouble.text or trouble.name):
                causes.append(self._cause(trouble))
        if any(cause and cause.kind == "file" for cause in causes):  # any command may have made it
            every = (t for result in self._judged.results.values() for t in result.troubles)
            causes += [self._cause(trouble) for trouble in every if trouble.name == "shell"]
        return filter(None, causes)

    def _cause(self, trouble: Trouble) -> Cause | None:
        known = self._assignment.limits, self._dependencies.own_names
        cause = cause_of(trouble.name, trouble.text, *known)
        is_to_be_made = cause and cause.kind == "file" and self._is_to_be_made(cause.subject)
        return None if is_to_be_made else cause

    def _troubles(self, steps: list[Step]) -> Iterator[tuple[SubmittedCell, Trouble]]:
        for cell, statement in steps:
            result = self._judged.results.get(cell)
            for trouble in result.troubles if result else ():
                is_here = trouble.line in (0, statement.line) or not statement.line
                if is_here and statement.siblings.isdisjoint(WORD.findall(trouble.text)):
                    yield cell, trouble

    def _is_needless(self, command: str) -> bool:
        """This shell command is the lesson's alone, and the model answer passed without it."""
        are_own = {cell.is_own for cell in self._judged.code.cells if command in cell.source}
        return are_own == {False} and self._assignment.shortfalls is not None

    def _is_to_be_made(self, path: str) -> bool:
        """Whether an answer must write this file, since the model answer passed without it."""
        tests = (cell.full_source for cell in self._assignment.cells if cell.is_test)
        is_named = bool(path) and any(path in source for source in tests)
        return is_named and self._assignment.shortfalls is not None

    def _suspected(self, score: Score, steps: list[Step], passed: bool) -> Iterator[Cause]:
        """The causes that leave no error of their own, and show only in the code."""
        needed = "\n".join(statement.text for _, statement in steps)
        own = "\n".join(statement.text for cell, statement in steps if cell.is_own)
        yield from causes_in_code(own, score.errors, uses_pandas="pandas" in needed)
        errors = {name for name, _ in score.errors} - ORDINARY_ERRORS
        if passed and (errors or CHANGEABLE.search(needed)):
            yield Cause("versions")

    def _without_secrets(self, cause: Cause) -> Cause:
        """The cause, with no subject that could carry a hidden input from the student's error.

        A subject is named only as far as the notebook's visible text, or an import, has it.
        The instructor is told any module's name, in order to install it.
        """
        if cause.kind in ("memory", "quota"):
            return cause
        text = "\n".join(cell.source for cell in self._cells)
        tests = (cell.full_source for cell in self._assignment.cells if cell.is_test)
        text += " ".join(re.findall(r"(?m)^\s*(?:from|import) (\S+)", "\n".join(tests)))
        path = PurePosixPath(cause.subject)
        parts = [cause.subject, *(str(folder) for folder in path.parents if folder.name), path.name]
        if visible := next((part for part in parts if part in text), ""):
            return Cause(cause.kind, visible[:200])
        is_module = cause.kind == "module" and re.fullmatch(r"[\w.]{1,100}", cause.subject)
        return Cause(cause.kind, cause.subject if is_module else "", is_private=True)
