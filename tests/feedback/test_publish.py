import csv
import subprocess
import sys
from dataclasses import replace
from urllib.parse import unquote

import pytest
from bs4 import BeautifulSoup

from autograder.class_folder import ClassFolder
from autograder.files import write_whole
from autograder.grading.feedback.publish import publish
from autograder.grading.model import Versions
from tests.feedback.making import RIGHT, SUMMED, WAITING, record

LESSON = "02_gradient"


@pytest.fixture
def folder(tmp_path):
    return ClassFolder(tmp_path)


def table(folder, name, columns):
    with (folder.root / name).open(encoding="utf-8", newline="") as file:
        return [[row[column] for column in columns.split()] for row in csv.DictReader(file)]


def report(folder):
    return BeautifulSoup((folder.root / "report.html").read_bytes(), "html.parser")


def test_the_tables_sum_each_exercise_and_never_call_ungraded_work_zero(folder):
    marks = replace(RIGHT, cell="test_gradient_values", max_score=0.5, auto_score=0.5), SUMMED
    failed = record("bob", *marks, status="not_graded", note="Empty.")
    publish(folder, [failed, record("ann", *marks, WAITING)])
    assert table(folder, "grades.csv", "student auto_score auto_max total status unmarked") == [
        ["ann", "0.5", "3.5", "0.5", "graded", "yes"],
        ["bob", "", "3.5", "", "not_graded", ""],
    ]
    assert table(folder, "scores.csv", "student exercise score max_score mistake") == [
        ["ann", "gradient", "0.5", "3.5", "summed"],
        ["ann", "why", "", "2", ""],
        ["bob", "gradient", "", "3.5", ""],
    ]


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@A1", " =1", "\t=1", "a;=1", "a\n=1"])
@pytest.mark.parametrize("separator", ",;\t")
def test_no_cell_is_a_formula_whatever_the_spreadsheets_separator(folder, text, separator):
    publish(folder, [record("=ann", name=text, note=text)])
    for name in ("grades.csv", "scores.csv"):
        lines = (folder.root / name).read_text(encoding="utf-8").splitlines()
        cells = [cell.strip() for row in csv.reader(lines, delimiter=separator) for cell in row]
        assert not any(cell.startswith(tuple("=+-@")) for cell in cells)


def test_the_report_leads_from_a_mistake_to_its_students_pages(folder):
    twice = SUMMED, replace(SUMMED, cell="test_gradient_again")
    untouched = replace(SUMMED, mistake="not_attempted", label="")
    records = [
        record("ann #1", *twice, name="Ann"),
        record("zoë 50%", SUMMED),
        record("cat", untouched),
        record("dan", RIGHT),
        record("eve", SUMMED, status="not_graded", note="The file is a PDF."),
    ]
    publish(folder, records)
    page = report(folder)
    (mistake,) = page.select(".mistake")
    assert "50% summed instead of averaging" in mistake.text
    assert [folder.root / unquote(link["href"]) for link in mistake("a")] == [
        folder.feedback(student, LESSON) for student in ("ann #1", "zoë 50%")
    ]
    assert [column.text for column in page.select(".column")] == ["3", *[""] * 9, "1"]
    assert page.select_one(".rates .number").text == "25%"
    assert "eve: The file is a PDF." in page.text


@pytest.mark.parametrize("records", [[], [record(status="not_graded")], [record("ann", WAITING)]])
def test_a_class_with_nothing_to_chart_still_gets_a_report(folder, records):
    publish(folder, records)
    assert report(folder).h1.text == "Class report"
    assert len(table(folder, "grades.csv", "student")) == len(records)


def test_only_changed_and_missing_pages_are_written(folder):
    ann, bob, cat = records = [record(name) for name in ("ann", "bob", "cat")]
    publish(folder, records)
    pages = [folder.feedback(each.student.id, LESSON) for each in records]
    for page in pages:
        page.write_bytes(page.read_bytes() + b"old")
    pages[2].unlink()
    publish(folder, [ann, replace(bob, comments={("", "gradient"): "Good."}), cat])
    assert [page.read_bytes().endswith(b"old") for page in pages] == [True, False, False]


def test_the_exchanges_receipts_follow_the_latest_submission(folder):
    graded = folder.autograded("ann", LESSON).parent
    copy = folder.feedback("ann", LESSON).with_name("submission_secret.txt")
    write_whole(graded / "timestamp.txt", "2027-02-05 11:49:03 UTC")
    write_whole(graded / copy.name, "abc")
    publish(folder, [record()])
    assert copy.read_bytes() == b"abc"
    assert copy.with_name("timestamp.txt").read_bytes() == b"2027-02-05 11:49:03 UTC"
    (graded / copy.name).unlink()
    publish(folder, [record(versions=(Versions(work="handed in again"),))])
    assert not copy.exists()


def test_publishing_imports_nothing_slow():
    code = "import sys, autograder.grading.feedback.publish; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"matplotlib", "pandas", "nbgrader", "nbconvert"} & set(loaded)
