"""Digests of what a marker reads for each score, so that only a changed answer is marked again."""

import hashlib

from autograder.grading.repair.assignment import LessonCell
from autograder.grading.repair.recognise import SubmittedCell


def answer_digests(cells: list[SubmittedCell], files: dict[str, bytes]) -> dict[str, str]:
    """A digest for each graded cell, by its grade_id. `files` came with the notebook."""
    own = [cell for cell in cells if cell.is_own]
    beside = [(name, hashlib.sha256(content).digest()) for name, content in sorted(files.items())]
    digests = {}
    for graded in (cell.origin for cell in cells if cell.origin and cell.is_tracked):
        if graded.is_test or graded.is_marked_by_hand:
            read = [(c.source, c.attachments) for c in own if _may_affect(c, graded)]
            content = ascii((read, [] if _is_prose(graded) else beside))
            digests[graded.grade_id] = hashlib.sha256(content.encode()).hexdigest()
    return digests


def _may_affect(cell: SubmittedCell, graded: LessonCell) -> bool:
    """Any cell that the student added may go on with an answer, and any code may affect code."""
    if cell.origin is graded or not (cell.origin and cell.origin.is_answer):
        return True
    return not (_is_prose(graded) or _is_prose(cell.origin))


def _is_prose(cell: LessonCell) -> bool:
    return cell.is_answer and cell.cell_type != "code"
