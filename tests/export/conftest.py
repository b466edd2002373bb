import pytest

from autograder.export.filling import filled
from autograder.export.reading import read_roster
from autograder.export.term import plan_lessons
from tests.classroom.conftest import instructor  # noqa: F401


@pytest.fixture
def export(tmp_path):
    """Fill results into a roster. What the instructor is told is left in `export.lists`."""

    def run(text, *results, encoding="utf-8", columns=(), out_of=None, asked_for=True, **settings):
        (tmp_path / "roster.csv").write_bytes(text.replace("@@", "").encode(encoding))
        roster = read_roster(tmp_path / "roster.csv")
        vars(roster).update(settings)
        lessons = {}
        for result in results:
            lessons.setdefault(result.record.lesson, []).append(result)
        fillings, run.refused = plan_lessons(roster, lessons, columns, out_of, asked_for)
        run.lists, run.left_out = dict(fillings[0].lists), fillings[0].left_out
        run.told = " ".join(run.lists)
        if not any(filling.grades for filling in fillings):  # the command would write nothing
            return roster.upload([], [filling.column.index for filling in fillings])
        run.further = filled(roster, fillings)
        return run.further.pop("")

    return run
