"""Remember what each marker's score was given for, to tell when a marker must look again."""

from typing import Any, NamedTuple

EARLIER_WORK = "earlier"  # in place of a digest that was never recorded


class MarkedWork(NamedTuple):
    """A score, with the work and the points that its marker saw."""

    score: float
    work: str  # a digest of all that was handed in
    answer: str  # a digest of this answer, or "" if there was none to read
    points: float
    outdated: bool = False

    def describes(self, grade: Any) -> bool:
        """Formgrader clears `needs_manual_grade` when a marker confirms an outdated score."""
        return grade.manual_score == self.score and (grade.needs_manual_grade or not self.outdated)

    def compared_with(self, work: str, answer: str, points: float) -> "MarkedWork":
        """A score holds again if the answer or the points go back to what they were."""
        if work != self.work and not (answer and answer == self.answer):
            return self._replace(outdated=True)
        return self._replace(work=work, answer=answer, outdated=points > self.points)


def marked_work(outcome_row: Any, cell: str, grade: Any) -> MarkedWork | None:
    """None if the cell's score was given after the last grading, or it has none."""
    fields = (outcome_row.marked or {}).get(cell)
    marked = MarkedWork(*fields) if fields else None
    return marked if marked and marked.describes(grade) else None
