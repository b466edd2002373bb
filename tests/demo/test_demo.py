from collections import Counter
from zipfile import ZipFile

import pytest

from tests.classroom.making import course
from tests.grading.making import rows


@pytest.mark.confined  # otherwise its 76 notebooks take minutes
def test_the_demo_goes_from_handout_to_grades_and_feedback_for_canvas(tmp_path):
    demo = tmp_path / "demo-class"
    course("demo", demo)
    statuses = Counter(row["status"] for row in rows(demo / "my-class" / "grades.csv"))
    assert statuses == {"graded": 73, "repaired": 2, "not_graded": 1}
    upload = [row for path in demo.glob("upload*.csv") for row in rows(path)[1:]]
    # One is excused and one hands in nothing. In lesson 05, a file is cut off and three wait.
    for heading, filled in ("02 Gradient (122)", 38), ("05 Confusion matrix (123)", 34):
        assert sum(row.get(heading, "") not in ("", "EX") for row in upload) == filled
    with ZipFile(demo / "feedback.zip") as feedback:
        assert len(feedback.namelist()) == 34
    assert "missed: The boosts" in (demo / "my-class" / "report.html").read_text(encoding="utf-8")
    assert "isn't empty" in course("demo", demo, succeeds=False)
