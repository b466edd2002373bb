"""Give a submission exactly one of each cell that nbgrader tracks, and name each repair."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace

from autograder.grading.model import Note, Notebook
from autograder.grading.repair.assignment import Assignment, LessonCell
from autograder.grading.repair.editions import text_key
from autograder.grading.repair.names import names_in
from autograder.grading.repair.recognise import SubmittedCell, recognise
from autograder.grading.repair.written import writing_beside

CHECK_LINE = re.compile(r"^check\(", re.MULTILINE)


@dataclass(frozen=True)
class Repaired:
    cells: list[SubmittedCell]
    notes: list[Note]
    not_given: frozenset[str]  # graded cells of questions that the student's copy never had


def repair(notebook: Notebook, assignment: Assignment) -> Repaired:
    restorer = _Restorer(recognise(notebook["cells"], assignment), assignment)
    restorer.restore_set_up()
    for cell in assignment.cells:
        if cell.nbgrader:
            restorer.restore(cell)
    restorer.restore_needed_code()
    notes = [Note(f"{what} ({', '.join(ids)})", "repair") for what, ids in restorer.repairs.items()]
    return Repaired(restorer.cells, notes, frozenset(restorer.not_given))


class _Restorer:
    def __init__(self, cells: list[SubmittedCell], assignment: Assignment) -> None:
        self.cells, self.assignment = cells, assignment
        self.repairs: defaultdict[str, list[str]] = defaultdict(list)
        self.not_given: set[str] = set()
        self._edition = assignment.edition_like({text_key(cell.source) for cell in cells})
        self._previous: SubmittedCell | None = None
        self._answer_above = ""

    def restore_set_up(self) -> None:
        set_up = next((cell for cell in self.assignment.cells if cell.cell_type == "code"), None)
        if set_up is None or set_up.nbgrader:
            return
        wanted = names_in(set_up.source).binds
        for cell in self.cells:
            # An earlier edition's set-up has other text, but makes much the same names.
            if cell.cell_type == "code" and (
                cell.origin is set_up or 2 * len(names_in(cell.source).binds & wanted) > len(wanted)
            ):
                return
        self.cells.insert(0, SubmittedCell("code", set_up.source, set_up))
        self.repairs["restored a missing cell"].append("set-up")

    def restore_needed_code(self) -> None:
        """Put back the lesson's code that makes a name which the student uses and nothing makes.

        One key deletes a cell or turns it into text, and the student's kernel keeps its names.
        """
        code = [cell for cell in self.cells if cell.cell_type == "code"]
        wanted = {name for cell in code if cell.is_own for name in names_in(cell.source).reads}
        made = {name for cell in code for name in names_in(cell.source).binds}
        present = {cell.origin for cell in code}
        for cell in reversed(self.assignment.cells):
            if cell.cell_type != "code" or not (names := names_in(cell.source)).binds & wanted:
                continue
            if cell in present:
                wanted |= names.reads
            elif names.binds & (wanted - made):
                wanted, made = wanted | names.reads, made | names.binds
                self.cells.insert(self._place_of(cell), SubmittedCell("code", cell.source, cell))
                self.repairs["restored a missing cell"].append(min(names.binds & wanted))

    def restore(self, cell: LessonCell) -> None:
        if cell.checks and not cell.plain_test:
            self._disown_retyped(cell)
        copies = self._copies(cell)
        if len(copies) > 1:
            self._note("found a copied cell", cell)
        elif copies and not copies[0].has_metadata:
            self._note("restored lost or old cell metadata", cell)
        for copy in copies:
            copy.origin = None
        if not cell.is_answer:
            restored = self._locked(cell, copies)
        elif cell.cell_type == "code":
            restored, self._answer_above = self._code_answer(cell, copies), cell.grade_id
        else:
            restored = self._written_answer(cell, copies)
        restored.origin, self._previous = cell, restored

    def _disown_retyped(self, test: LessonCell) -> None:
        """A `check` typed again, as under an experiment, is no copy of the test."""
        copies = self._copies(test)
        if any(copy.has_metadata for copy in copies):
            for copy in copies:
                copy.origin = test if copy.has_metadata else None

    def _locked(self, cell: LessonCell, copies: list[SubmittedCell]) -> SubmittedCell:
        """Put the lesson's cell in place of each copy, and keep what the student typed there."""
        if not copies:
            return self._insert(cell)
        for copy in copies:
            restored = SubmittedCell(cell.cell_type, cell.source, cell, is_spare=True)
            parts = [restored] if cell.is_test or copy is copies[-1] else []
            restored.saved_outputs = copy.saved_outputs
            restored.was_run = copy.was_run and not copy.is_own
            if copy.is_own:
                self._note("restored an edited cell", cell)
                # What was typed below the check must not run before it.
                check = CHECK_LINE.search(copy.source) if cell.checks else None
                cut = check.start() if check else len(copy.source)
                above = replace(copy, source=copy.source[:cut], saved_outputs=[])
                below = replace(copy, source=copy.source[cut:], saved_outputs=[])
                parts = [above, *parts] if above.source else parts
                parts = [*parts, below] if below.source else parts
            at = self.cells.index(copy)
            self.cells[at : at + 1] = parts
        restored.is_spare = False
        return restored

    def _code_answer(self, cell: LessonCell, copies: list[SubmittedCell]) -> SubmittedCell:
        writers = self._writers(cell.grade_id)
        if code := [copy for copy in copies if copy.cell_type == "code"]:
            if writers and code[-1] not in writers:
                self._note("took the answer from another cell", cell)
            return code[-1]
        if free := [writer for writer in writers if not writer.is_tracked]:
            self._note("found an answer in a cell without metadata", cell)
            return free[-1]
        if copies and not writers:
            self._note("turned an answer back into code", cell)
            copies[-1].cell_type = "code"
            return copies[-1]
        return self._insert(cell)

    def _written_answer(self, cell: LessonCell, copies: list[SubmittedCell]) -> SubmittedCell:
        parts = [copy for copy in copies if copy.is_own and copy.source.strip()]
        if not parts and (copies or cell.grade_id in self._edition.grade_ids):
            beside = writing_beside(cell, copies, self.cells, self.assignment)
            parts = list(map(self._parted_from_the_lesson, beside))
            if parts:
                self._note("found a written answer in another cell", cell)
        if not parts and not copies:
            return self._insert(cell)
        answer = SubmittedCell(
            cell.cell_type,
            "\n\n".join(part.source for part in parts) or cell.source,
            is_own=bool(parts),
            attachments=next((part.attachments for part in parts if part.attachments), None),
        )
        self.cells.insert(self.cells.index((copies or parts)[-1]), answer)
        # A cell that makes a name stays as well, since an answer may use it.
        moved = [c for c in (*parts, *copies) if not (c.cell_type == "code" and _written_in(c))]
        self.cells = [other for other in self.cells if other not in moved]
        return answer

    def _parted_from_the_lesson(self, typed: SubmittedCell) -> SubmittedCell:
        """An answer typed into the question's own cell mustn't bring the lesson's words along."""
        for cell in (cell for cell in self.assignment.cells if cell.cell_type == "markdown"):
            text = cell.source.strip()
            if text and not cell.nbgrader and text in typed.source:
                self.cells.insert(self.cells.index(typed), SubmittedCell("markdown", text, cell))
                typed.source = typed.source.replace(text, "", 1).strip()
                break
        return typed

    def _insert(self, cell: LessonCell) -> SubmittedCell:
        """Put a missing cell back after the tracked cell and the answers that come before it."""
        if cell.grade_id in self._edition.grade_ids:
            self._note("restored a missing cell", cell)
        elif not cell.is_test or self._answer_above in self.not_given:
            self.not_given.add(cell.grade_id)
        earlier = [writer for call in cell.checks for writer in self._writers(call.exercise)]
        earlier += [self._previous] if self._previous else []
        restored = SubmittedCell(cell.cell_type, cell.source)
        self.cells.insert(self._place_of(cell, *earlier), restored)
        return restored

    def _place_of(self, cell: LessonCell, *earlier: SubmittedCell) -> int:
        """Just after these cells, and after the nearest of the lesson's cells above this one."""
        before = self.assignment.cells[: self.assignment.cells.index(cell)]
        above = next(filter(None, map(self._copies, reversed(before))), [])
        return max(map(self.cells.index, [*earlier, *above]), default=-1) + 1

    def _copies(self, cell: LessonCell) -> list[SubmittedCell]:
        return [copy for copy in self.cells if copy.origin is cell]

    def _writers(self, function: str) -> list[SubmittedCell]:
        return [cell for cell in self.cells if cell.is_own and function in _written_in(cell)]

    def _note(self, what: str, cell: LessonCell) -> None:
        if cell.grade_id not in self.repairs[what]:
            self.repairs[what].append(cell.grade_id)


def _written_in(cell: SubmittedCell) -> frozenset[str]:
    """The names that the student binds here to more than a stub."""
    if cell.cell_type != "code" or not cell.is_own:
        return frozenset()
    names = names_in(cell.source)
    return names.binds - names.stubs
