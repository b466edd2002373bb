"""Give a submission exactly one of each cell that nbgrader tracks, and name each repair."""

from collections import defaultdict

from autograder.grading.model import Notebook
from autograder.grading.repair.assignment import Assignment, LessonCell
from autograder.grading.repair.names import names_in
from autograder.grading.repair.recognise import Step, recognise
from autograder.grading.repair.written import prose_near


def repair(notebook: Notebook, assignment: Assignment) -> tuple[list[Step], list[str]]:
    mender = _Mender(recognise(notebook["cells"], assignment), assignment)
    mender.restore_set_up()
    for cell in assignment.cells:
        if cell.nbgrader:
            mender.restore(cell)
    return mender.steps, [f"{what} ({', '.join(ids)})" for what, ids in mender.repairs.items()]


class _Mender:
    def __init__(self, steps: list[Step], assignment: Assignment) -> None:
        self.steps, self.assignment = steps, assignment
        self.repairs: defaultdict[str, list[str]] = defaultdict(list)
        self._previous: Step | None = None

    def restore_set_up(self) -> None:
        set_up = next((cell for cell in self.assignment.cells if cell.cell_type == "code"), None)
        if set_up is None or set_up.nbgrader:
            return
        if not any(step.cell_type == "code" for step in self._copies(set_up)):
            self.steps.insert(0, Step("code", set_up.source, set_up))
            self.repairs["restored a missing cell"].append("set-up")

    def restore(self, cell: LessonCell) -> None:
        if cell.checks and not cell.plain_test:
            self._disown_retyped(cell)
        copies = self._copies(cell)
        if len(copies) > 1:
            self._note("found a copied cell and counted the last", cell)
        elif copies and not copies[0].labelled:
            self._note("restored lost or old cell metadata", cell)
        for copy in copies:
            copy.origin = None
        if not cell.is_answer:
            step = self._locked(cell, copies)
        elif cell.cell_type == "code":
            step = self._code_answer(cell, copies)
        else:
            step = self._written_answer(cell, copies)
        step.origin, self._previous = cell, step

    def _disown_retyped(self, test: LessonCell) -> None:
        """A `check` typed again, as under an experiment, doesn't move the test itself."""
        copies = self._copies(test)
        if any(copy.labelled for copy in copies):
            for copy in copies:
                copy.origin = test if copy.labelled else None

    def _locked(self, cell: LessonCell, copies: list[Step]) -> Step:
        if not copies:
            return self._insert(cell)
        restored = Step(cell.cell_type, cell.source)
        self.steps.insert(self.steps.index(copies[-1]) + 1, restored)
        for copy in copies:
            if copy.source.strip() == cell.source.strip():
                self.steps.remove(copy)
            else:  # it stays as the student's own cell: their answer may be in it
                self._note("restored an edited cell", cell)
        return restored

    def _code_answer(self, cell: LessonCell, copies: list[Step]) -> Step:
        writers = self._writers(cell.grade_id)
        if code := [copy for copy in copies if copy.cell_type == "code"]:
            if writers and code[-1] not in writers:
                self._note("took the answer from another cell", cell)
            return code[-1]
        if free := [step for step in writers if not (step.origin and step.origin.nbgrader)]:
            self._note("found an answer in a cell without metadata", cell)
            return free[-1]
        if copies and not writers:
            self._note("turned an answer back into code", cell)
            copies[-1].cell_type = "code"
            return copies[-1]
        return self._insert(cell)

    def _written_answer(self, cell: LessonCell, copies: list[Step]) -> Step:
        parts = [copy for copy in copies if copy.source.strip() not in ("", cell.source.strip())]
        if not parts:
            for copy in copies:
                copy.origin = cell  # a landmark, and not prose
            parts = prose_near(cell, self.steps, self.assignment)
            if parts:
                self._note("found a written answer in another cell", cell)
        if not parts and not copies:
            return self._insert(cell)
        answer = (parts or copies)[-1]
        answer.cell_type = cell.cell_type
        answer.source = "\n\n".join(part.source for part in parts) or cell.source
        self.steps = [s for s in self.steps if s is answer or s not in (*parts, *copies)]
        return answer

    def _insert(self, cell: LessonCell) -> Step:
        """Put a missing cell back after the tracked cell and the answers that come before it."""
        self._note("restored a missing cell", cell)
        earlier = [step for call in cell.checks for step in self._writers(call.exercise)]
        earlier += [self._previous] if self._previous else []
        before = self.assignment.cells[: self.assignment.cells.index(cell)]
        earlier += next(filter(None, map(self._copies, reversed(before))), [])
        step = Step(cell.cell_type, cell.source)
        self.steps.insert(max(map(self.steps.index, earlier), default=-1) + 1, step)
        return step

    def _copies(self, cell: LessonCell) -> list[Step]:
        return [step for step in self.steps if step.origin is cell]

    def _writers(self, function: str) -> list[Step]:
        return [step for step in self.steps if function in _written_in(step)]

    def _note(self, what: str, cell: LessonCell) -> None:
        if cell.grade_id not in self.repairs[what]:
            self.repairs[what].append(cell.grade_id)


def _written_in(step: Step) -> frozenset[str]:
    """The names that the student binds here to more than a stub."""
    if step.cell_type != "code" or not step.is_own:
        return frozenset()
    names = names_in(step.source)
    return frozenset() if names.is_prose else names.binds - names.stubs
