"""The cells of a graded notebook, as markers and the feedback show them."""

from typing import Any

from autograder.grading.judge.scores import Judged
from autograder.grading.model import Cell, Mark
from autograder.grading.repair.assignment import Assignment, LessonCell
from autograder.grading.repair.names import names_in
from autograder.grading.repair.recognise import SubmittedCell
from autograder.grading.run.notebook_run import CellResult

MOST_NAMES = 3


def marked_cells(cells: list[SubmittedCell], judged: Judged, marks: list[Mark]) -> list[Cell]:
    messages = {mark.cell: mark.message for mark in marks}
    shown = []
    for cell in cells:
        if (test := cell.origin) and test.is_test:
            outputs = _outputs(judged.scores[test].plain_result)
            if test.checks:
                outputs.insert(0, _printed(messages[test.grade_id] or "Right."))
            shown.append(_as_dict(cell, _test_source(test), outputs))
        else:
            shown.append(_as_dict(cell, cell.source, _best_outputs(cell, judged)))
            if cell.origin and cell.origin.is_answer and (title := _title(cell, judged, marks)):
                shown[-1]["metadata"]["course"]["title"] = title
    return shown


def _title(answer: SubmittedCell, judged: Judged, marks: list[Mark]) -> str:
    """What an answer with plain tests defines. Its grade_id often means nothing to a student."""
    assert answer.origin
    ids = {mark.cell for mark in marks if mark.exercise == answer.origin.grade_id}
    tests = [test for test in judged.scores if test.grade_id in ids and not test.checks]
    if not tests:
        return ""
    used = frozenset().union(*(names_in(test.source).reads for test in tests))
    given, own = names_in(answer.origin.source), names_in(answer.source)
    functions = given.functions | given.stubs
    names = functions & used or functions or (own.binds - own.imports) & used
    return ", ".join(sorted(names)[:MOST_NAMES])


def ungraded_cells(cause: str, assignment: Assignment) -> list[Cell]:
    """A stand-in notebook with every graded cell, so that a marker can still score the work."""
    heading = _as_dict(SubmittedCell("code", ""), "", [_printed(f"Not graded: {cause}")])
    cells = [SubmittedCell(c.cell_type, c.source, c) for c in assignment.cells if c.nbgrader]
    return [heading, *(_as_dict(cell, cell.source, []) for cell in cells)]


def _test_source(test: LessonCell) -> str:
    """The test as markers see it, without the secret of any hidden check."""
    return (test.plain_test or test.source) if test.checks else test.full_source


def _best_outputs(cell: SubmittedCell, judged: Judged) -> list[Any]:
    result = judged.results.get(cell)
    if result is None or cell.is_demonstration:
        return cell.saved_outputs
    # The trouble may come only from the shortcuts that a quick run takes.
    if (result.errors or result.stop) and not judged.ran_every_cell and cell.saved_outputs:
        return cell.saved_outputs
    return _outputs(result)


def _outputs(result: CellResult | None) -> list[Any]:
    if result is None or result.stop is None:
        return list(result.outputs) if result else []
    text = f"This code {result.stop}."
    error = {"output_type": "error", "ename": "Stopped", "evalue": text, "traceback": [text]}
    return [error, *result.outputs]


def _printed(text: str) -> dict[str, str]:
    return {"output_type": "stream", "name": "stdout", "text": text}


def _as_dict(cell: SubmittedCell, source: str, outputs: list[Any]) -> Cell:
    retyped = cell.origin is not None and cell.cell_type != cell.origin.cell_type
    metadata: dict[str, Any] = {"course": {"own": cell.is_own or retyped}}
    if cell.origin and cell.is_tracked:
        metadata["nbgrader"] = cell.origin.nbgrader
    return {
        "cell_type": cell.cell_type,
        "metadata": metadata,
        "source": source,
        "outputs": outputs,
        "attachments": cell.attachments,
    }
