from dataclasses import replace

import pytest

from autograder.export.filling import filled
from autograder.export.planning import by_lesson, plan_lessons
from autograder.grading.standing.facts import ClassFacts, HandIn, RosterRows
from autograder.grading.standing.standings import Standings
from autograder.lms.systems import read_roster
from tests.classroom.conftest import instructor  # noqa: F401


@pytest.fixture
def export(tmp_path):
    """Fill results into a roster, with no class folder. What is told is left in `export.lists`."""

    def run(text, *results, encoding="utf-8", columns=(), out_of=None, asked_for=True, groups=()):
        (tmp_path / "roster.csv").write_bytes(text.replace("@@", "").encode(encoding))
        roster, lesson = read_roster(tmp_path / "roster.csv"), results[0].record.lesson
        told = [RosterRows(roster.lms, roster.listings(), lesson)]
        told += [RosterRows("canvas", groups, lesson, is_groups=True)] if groups else []
        work = {(r.lesson, r.student.id): HandIn(origin, r.is_deleted) for r, origin in results}
        students = {record.student.id: record.student for record, _ in results}
        standings = Standings(ClassFacts(work, told, students), {}, None)
        records = [
            replace(r, other_holds=r.other_holds + standings[r.lesson, r.student.id].holds)
            for r, _ in results
        ]
        lessons = by_lesson(records, [])
        fillings, run.refused = plan_lessons(roster, lessons, standings, columns, out_of, asked_for)
        run.lists, run.left_out = dict(fillings[0].lists), fillings[0].left_out
        run.told = " ".join(run.lists)
        if not any(filling.grades for filling in fillings):  # the command would write nothing
            return roster.upload([], [filling.column.index for filling in fillings])
        run.further = filled(roster, fillings)
        return run.further.pop("")

    return run
