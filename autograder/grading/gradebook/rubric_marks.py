"""Work out a marker's score from the points that they gave and the rubric as it is now.

A mark is stored with each point's title, wording and worth as its marker saw them. So it follows
the points wherever they move, and it holds again if an edit to the rubric is undone.
"""

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from autograder.grading.gradebook.marked_work import marked_work
from autograder.grading.model import Mark, RubricPoint

Rubric = tuple[RubricPoint, ...]


class SeenPoint(NamedTuple):
    """A point as it is stored with a mark."""

    title: str
    text: str
    points: float
    earned: float | None  # None if the marker typed a score and ticked nothing


def with_markers_score(mark: Mark, grade: Any, outcome: Any, rubric: Rubric | None) -> Mark:
    """Add what a marker gave. `rubric` is None while the lesson has edits that aren't released."""
    marked = marked_work(outcome, mark.cell, grade)
    outdated = bool(marked and marked.outdated)
    seen = [SeenPoint(*fields) for fields in grade.points or ()]
    ticked = tuple(RubricPoint(*p[:3], p.earned) for p in seen if p.earned is not None)
    mark = replace(mark, manual_score=grade.manual_score, outdated=outdated, rubric=ticked)
    if not seen or rubric is None:
        return mark
    if not ticked:
        same_worth = [p and p.points for p in _counterparts(seen, rubric)]
        is_same = len(seen) == len(rubric) and same_worth == [p.points for p in rubric]
        return replace(mark, outdated=outdated or not is_same)
    earned = carried_over(ticked, rubric)
    answer_changed = outdated and marked and marked.work != outcome.versions["work"]
    if answer_changed or not rubric or None in earned:
        return replace(mark, outdated=True)
    ticked = scored(rubric, earned)
    return replace(mark, manual_score=total_of(ticked), outdated=False, rubric=ticked)


def scored(rubric: Rubric, earned: Iterable[float | None]) -> Rubric:
    pairs = zip(rubric, earned, strict=True)
    return tuple(RubricPoint(p.title, p.text, p.points, float(each or 0)) for p, each in pairs)


def total_of(rubric: Rubric) -> float:
    return round(sum(point.earned for point in rubric), 6)


def carried_over(ticked: Rubric, rubric: Rubric) -> list[float | None]:
    """What a mark earns of each point of the present rubric, or None where that isn't certain."""
    seen = [SeenPoint(p.title, p.text, p.points, p.earned) for p in ticked]
    return [
        _earned(old, new) if old else None
        for old, new in zip(_counterparts(seen, rubric), rubric, strict=True)
    ]


def _earned(old: SeenPoint, new: RubricPoint) -> float | None:
    if old.points == new.points or not old.earned:
        return old.earned
    return new.points if math.isclose(old.earned, old.points) else None


def _counterparts(seen: list[SeenPoint], rubric: Rubric) -> list[SeenPoint | None]:
    """For each point of the rubric, the one that its marker saw, if only one can be meant."""
    if [p[:3] for p in seen] == [(p.title, p.text, p.points) for p in rubric]:
        return list(seen)
    fits = [_candidates(seen, point) for point in rubric]
    claimed = [old for found in fits for old in found]
    return [f[0] if len(f) == 1 and claimed.count(f[0]) == 1 else None for f in fits]


def _candidates(seen: list[SeenPoint], new: RubricPoint) -> list[SeenPoint]:
    """A point stays itself while it keeps its wording, or both its title and its worth."""
    return [old for old in seen if (old.title, old.text) == (new.title, new.text)] or [
        old
        for old in seen
        if (new.text and old.text == new.text)
        or (new.title and (old.title, old.points) == (new.title, new.points))
    ]
