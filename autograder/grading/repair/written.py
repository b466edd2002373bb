"""Find a written answer that wasn't typed in its own cell."""

import ast
import builtins
import re

from autograder.grading.repair.assignment import Assignment, LessonCell
from autograder.grading.repair.names import names_in
from autograder.grading.repair.parsing import read_code
from autograder.grading.repair.recognise import SubmittedCell

NEARBY = 3  # of the lesson's cells, on either side
SENTENCE = re.compile(r"\b(\w{1,30}[,.;:]? ){5}\w")


def writing_beside(
    wanted: LessonCell,
    copies: list[SubmittedCell],
    cells: list[SubmittedCell],
    assignment: Assignment,
) -> list[SubmittedCell]:
    """The student's prose between the lesson's cells on either side of `wanted`."""
    place = copies[-1] if copies else _lesson_cell_above(wanted, cells, assignment)
    beside = _additions_around(place, cells, above=1 if copies else 0, below=1)
    return [cell for cell in beside if _is_prose(cell, cells)]


def may_be_elsewhere(answer: SubmittedCell, cells: list[SubmittedCell]) -> bool:
    """Whether the student added anything near this blank answer, or any writing further away."""
    return bool(_additions_around(answer, cells, NEARBY, NEARBY)) or any(
        _is_prose(cell, cells) or SENTENCE.search(cell.source) for cell in filter(_is_added, cells)
    )


def _lesson_cell_above(
    wanted: LessonCell, cells: list[SubmittedCell], assignment: Assignment
) -> SubmittedCell | None:
    earlier = {id(cell) for cell in assignment.cells[: assignment.cells.index(wanted)]}
    landmarks = [cell for cell in cells if _is_landmark(cell) and id(cell.origin) in earlier]
    return landmarks[-1] if landmarks else None


def _additions_around(
    place: SubmittedCell | None, cells: list[SubmittedCell], above: int, below: int
) -> list[SubmittedCell]:
    """What the student added, as far as so many of the lesson's cells above and below."""
    at = cells.index(place) if place else -1
    before = [number for number in range(at) if _is_landmark(cells[number])]
    after = [number for number in range(at + 1, len(cells)) if _is_landmark(cells[number])]
    start = [at, *reversed(before), *[-1] * above][above]
    end = [*after, *[len(cells)] * below][below - 1]
    return list(filter(_is_added, cells[start + 1 : end]))


def _is_landmark(cell: SubmittedCell) -> bool:
    return cell.is_tracked or (not cell.is_own and bool(cell.source.strip()))


def _is_added(cell: SubmittedCell) -> bool:
    return cell.is_own and not cell.is_tracked and bool(cell.source.strip())


def _is_prose(cell: SubmittedCell, cells: list[SubmittedCell]) -> bool:
    """Text, or a code cell that computes nothing: comments, strings or words that aren't Python."""
    if cell.cell_type != "code":
        return True
    code, names = read_code(cell.source), names_in(cell.source)
    if names.functions or names.is_opaque:
        return False
    if code.error:
        return not names.binds
    known = set(vars(builtins)).union(
        *(names_in(other.source).binds for other in cells if other.cell_type == "code")
    )
    return all(_says_something(statement, known) for statement in code.tree.body)


def _says_something(statement: ast.stmt, known: set[str]) -> bool:
    match statement:
        case (
            ast.Expr(ast.Constant(str()) | ast.Call(ast.Name("print"), [ast.Constant(str())]))
            | ast.Assign(value=ast.Constant(str()))
            | ast.AnnAssign(value=None)
        ):
            return True
        case ast.Expr():
            # A word or two can happen to be valid Python, as can a sentence without spaces.
            words = {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}
            return bool(words) and not words & known
    return False
