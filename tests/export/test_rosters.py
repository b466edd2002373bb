"""What holds for every kind of roster."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.errors import CourseError
from autograder.grading.model import Hold, Mark
from autograder.lms.csv_rows import join_rows, split_rows
from autograder.lms.decimal_marks import read_number
from tests.export.importers import canvas_cells, moodle_grades
from tests.export.making import BLACKBOARD, BRIGHTSPACE, CANVAS, JANE, MOODLE, result

ROSTERS = {"canvas": CANVAS, "moodle": MOODLE, "blackboard": BLACKBOARD, "brightspace": BRIGHTSPACE}


def table(text):
    separator = max(",;\t", key=text.splitlines()[0].count)
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
    return [[" ".join(cell.lower().split()) for cell in row] for row in rows]


def resaved(text, **dialect):
    stream, separator = io.StringIO(), "\t" if "\t" in text else ","
    csv.writer(stream, **dialect).writerows(csv.reader(io.StringIO(text), delimiter=separator))
    return stream.getvalue()


SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "no last line end": lambda text: text.rstrip("\n"),
    "all quoted": lambda text: resaved(text, quoting=csv.QUOTE_ALL),
    "tabs": lambda text: resaved(text, delimiter="\t"),
    "bars": lambda text: resaved(text, delimiter="|"),
    "semicolons": lambda text: "sep=;\n" + resaved(text, delimiter=";"),
    "title and blank rows": lambda text: f"Term 1,,\n\n{text}\n\n",
    "lower case": str.lower,
}


@pytest.mark.parametrize("lms", ROSTERS)
@pytest.mark.parametrize("form", SAVED_AS)
def test_a_roster_saved_another_way_gives_the_same_upload(export, lms, form):
    roster = ROSTERS[lms]
    clean = export(roster, JANE[roster]).decode()
    assert clean.count("12.50") == 1
    assert table(export(SAVED_AS[form](roster), JANE[roster]).decode()) == table(clean)


@pytest.mark.parametrize("lms", ROSTERS)
@pytest.mark.parametrize("who", [{"id": "JDoe"}, {"id": "jane_doe"}, {"email": "jdoe"}])
def test_work_from_a_plain_folder_is_matched_by_login_or_name(export, lms, who):
    roster = ROSTERS[lms]
    assert export(roster, result(**who)) == export(roster, JANE[roster])


def test_a_doubtful_student_is_left_out_and_counted(export):
    namesakes = MOODLE.replace("Rick Roe", "Jane Doe")
    with pytest.raises(CourseError, match="Nobody.*Several students"):
        export(namesakes, result(id="Jane Doe"))


@pytest.mark.parametrize("lms", ROSTERS)
def test_neither_of_a_students_two_submissions_counts_until_one_is_deleted(export, lms):
    roster, rick = ROSTERS[lms], result(score=2, id="rroe")
    upload = export(roster, JANE[roster], result(score=8, id="jdoe"), rick)
    assert b"5.00" in upload and b"12.5" not in upload and export.left_out == 1
    assert f"Left alone: {Hold.DUPLICATE}" in export.lists
    deleted = result(score=8, id="jdoe", is_deleted=True)
    assert export(roster, JANE[roster], deleted) == export(roster, JANE[roster])
    export(roster, JANE[roster], deleted)
    assert export.left_out == 0


def test_only_final_grades_are_written(export):
    waiting = result("canvas:4021", marks=[Mark("why", "why", 2, written=True)])
    others = [result("canvas:4022"), result("canvas:4023", status="not_graded")]
    upload = export(CANVAS, waiting, *others, result("canvas:9", id="guest"))
    assert canvas_cells(upload) == {"Lab 2 (123)": {}}
    assert export.lists.pop(next(t for t in export.lists if "Not found" in t)) == ["guest"]
    assert export.left_out == 4 and export.lists == {
        f"Left alone: {Hold.UNMARKED}": ["Doe, Jane (4021)"],
        "Left alone: excused, or not a number": ["Müller, Jo (4022): still EX"],
        f"Left alone: {Hold.NOT_GRADED}": ["Roe, Rick (4023)"],
    }


@pytest.mark.parametrize("lms", ROSTERS)
def test_any_hold_keeps_a_grade_out(export, lms):
    held = result(id="jdoe", other_holds=(Hold.LESSON_CHANGED,))
    assert b"12.5" not in export(ROSTERS[lms], held)
    assert Hold.LESSON_CHANGED in export.told and export.left_out == 1


def test_marks_penalties_and_a_true_zero(export):
    marked = [Mark("why", "why", 2, written=True, manual_score=1.5)]
    late = result("moodle:771", marks=marked, late_penalty=1)
    assert moodle_grades(export(MOODLE, late)) == {"771": 11}
    assert moodle_grades(export(MOODLE, result("moodle:771", 0))) == {"771": 0}


@pytest.mark.parametrize(
    ("cell", "mark", "value"),
    [
        ("1,000.50", None, 1000.5),
        ("1.000,5", None, 1000.5),
        ("1,000", None, None),
        ("1,000", ".", 1000),
        ("1,000", ",", 1),
        ("1 000", None, 1000),
        ("１２.５", None, 12.5),
        ("nan", ".", None),
        ("2,00E+01", None, 20),
    ],
)
def test_numbers(cell, mark, value):
    assert read_number(cell, mark) == value


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.lists(st.text('a,"\n;'), min_size=2, max_size=3), max_size=3))
def test_cells_are_read_as_the_csv_module_wrote_them(cells):
    stream = io.StringIO()
    csv.writer(stream).writerows(cells)
    rows = split_rows(stream.getvalue(), ",")
    assert [row.cells for row in rows[:-1]] == [[cell.strip() for cell in row] for row in cells]
    assert join_rows(rows) == stream.getvalue()


REFUSED = {
    "Several columns fit": (CANVAS.replace("Lab 1", "Homework 2"), {}),
    "holds other grades": (CANVAS.replace("@@", "3.00"), {}),
    "isn't an assignment": (CANVAS, {"columns": ["Current Score"]}),
    "It has: 'Lab 1": (CANVAS, {"columns": ["Lab 3 (124)"]}),
    "formula": (CANVAS, {"columns": ["=A1"]}),
    "'Final Grade' in its heading": (CANVAS, {"columns": ["Lab Final Grade"]}),
    "'Current Points' in its heading": (CANVAS.replace("Lab 2", "Lab 2 Current Points"), {}),
    "N/A.*anonymous": (
        CANVAS.replace("@@", "N/A").replace("X,EX", "X,N/A").replace(",,7", ",N/A,7"),
        {},
    ),
    "out of 20, not 10": (CANVAS, {"out_of": 10}),
    "--out-of": (CANVAS.replace("20.00", "0.00"), {}),
    "Line 6 has more cells": (CANVAS.replace('"Roe, Rick"', "Roe, Rick"), {}),
    "Line 6 has a quotation mark": (CANVAS[: CANVAS.index("Rick")], {}),
    "Nobody graded": (CANVAS.replace("4021", "1").replace("Jane", "Al"), {}),
    "grade column": (MOODLE, {"columns": ["Maximum Grade"]}),
    "on a scale": (MOODLE.replace("Maximum Grade", "Scale").replace("20.00", '"1\n2"'), {}),
    "Make one in Blackboard": (BLACKBOARD.replace("Lab 2", "Essay"), {}),
    "shown as Percentage": (BLACKBOARD.replace("20 Score", "20 Percentage"), {}),
    "neither a Canvas": ("name,mark,note\nJane,1,\n", {}),
    "is empty": ("\n", {}),
    "workbook": ("PK\3\4", {}),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_doubtful_roster_is_refused_with_the_cause(export, cause):
    text, options = REFUSED[cause]
    with pytest.raises(CourseError, match=cause):
        export(text, JANE[CANVAS], **options)
