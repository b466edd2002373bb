"""Sheets go out, are filled in and come back. Marks are read with nbgrader's own API."""

import csv
import json
import random
import re
import shutil
import subprocess
from pathlib import Path
from zipfile import ZipFile

import pytest
from bs4 import BeautifulSoup
from openpyxl import load_workbook

from autograder.marking.sheets import reading
from tests.classroom.making import course
from tests.grading.making import find, grade, gradebook, hand_in, rows, solved
from tests.marking.making import ANSWERS, LESSON, QUESTION, SHEET, editing, fill

COMMENT = "Très bien; “see” https://example.org/a_b,\nand $x^2$"


@pytest.fixture
def sheet(folder):
    course("sheets", "--lesson", "5")
    return SHEET


def marks(folder):
    """By student: the score and the comment, where there is either."""
    with gradebook(folder.root) as book:
        places = {student: (QUESTION, LESSON, LESSON, student) for student in ANSWERS}
        found = {
            student: (book.find_grade(*at).manual_score, book.find_comment(*at).manual_comment)
            for student, at in places.items()
        }
    return {student: mark for student, mark in found.items() if mark != (None, None)}


def mark_in_gradebook(folder, student, score):
    with gradebook(folder.root) as book:
        found = book.find_grade(QUESTION, LESSON, LESSON, student)
        found.manual_score, found.needs_manual_grade = score, False
        book.db.commit()


def page(path):
    return BeautifulSoup(path.read_bytes(), "html.parser").body


def test_each_answer_goes_to_one_marker_as_text_and_without_a_name(folder):
    said = course("sheets", "--lesson", "05", "--markers", "Ana, Bo Li")
    assert "Left out 1 answer (not graded" in said
    shares = []
    for marker in "Ana", "Bo_Li":
        path = f"marking-sheets/{LESSON}-{marker}.xlsx"
        answers, guide = load_workbook(path).worksheets
        assert {cell.data_type for cell in answers["B"]} == {"s"}
        assert answers["C1"].value.startswith("1. The email (out of 1)\nrecall matters more")
        assert any("For the email, recall" in (cell.value or "") for cell in guide["B"])
        shares.append([cell.value for cell in answers["B"][1:]])
        with ZipFile(path) as parts:
            content = b"".join(map(parts.read, parts.namelist())).decode()
        assert not any(student in content for student in ANSWERS)
    assert [len(share) for share in shares] == [2, 2]
    assert sorted(shares[0] + shares[1]) == sorted(ANSWERS.values())


def test_a_second_round_has_only_what_is_not_out(folder, sheet):
    def answers(*options):
        written = re.findall(r"(\S+xlsx) has", course("sheets", "--lesson", "5", *options))
        assert sheet not in written
        return {c.value for path in written for c in load_workbook(path).worksheets[0]["B"][1:]}

    course("marks", "marking-sheets")  # the sheet is still with its marker
    assert answers() == set()
    for student in "annika", "newcomer":
        hand_in(folder.root, student, LESSON, solved(LESSON, **{QUESTION: f"No, says {student}."}))
    grade(folder.root)
    assert answers() == {"No, says annika.", "No, says newcomer."}
    fill(bertrand=[1, 1, 1], catalina=[1, 1, 7])
    course("marks", "marking-sheets", succeeds=False)
    assert answers() == {ANSWERS["dmitri"]}  # its marker skipped it
    course("marks", "marking-sheets", succeeds=False)
    assert answers() == set() and len(answers("--again")) == 4


def test_marks_reach_the_gradebook_the_feedback_and_the_report(folder, sheet):
    fill(annika=[1, 0, 0.5, COMMENT], bertrand=[1, 0, 1], dmitri=[None, None, None, "Unsure."])
    assert "3 recorded, 1 left empty, 0 refused" in course("marks", "marking-sheets")
    expected = {"annika": (1.5, COMMENT), "bertrand": (2, None), "dmitri": (None, "Unsure.")}
    assert marks(folder) == expected
    totals = {
        row["student"]: (row["total"], row["final"]) for row in rows(folder.root / "grades.csv")
    }
    assert (totals["annika"], totals["dmitri"]) == (("8.5", "yes"), ("7", "no"))
    feedback = page(folder.feedback("annika", LESSON))
    earned = [line.text for line in feedback.select(".rubric")]
    assert earned == ["✓The email1 / 1", "✗The gift box0 / 1", "◐The boosts0.5 / 1"]
    assert "matters more" not in feedback.text
    missed = [
        each.summary.text.split() for each in page(folder.root / "report.html")(class_="missed")
    ]
    assert [" ".join(words[:4]) for words in missed] == [
        "100% missed: The gift",
        "50% missed: The boosts",
    ]
    assert "0 recorded, 3 recorded before" in course("marks", sheet)
    assert "has 2 answers" in course("sheets", "--lesson", "5", "-o", "again")


def test_a_bad_row_is_refused_with_its_reason_and_the_rest_are_kept(folder, sheet):
    fill(annika=[1, 1, 1], bertrand=[1, 2, 0], catalina=[1, None, 1], dmitri=["x", 0, -1])
    said = course("marks", sheet, succeeds=False)
    assert "'2. The gift box' is '2', but must be a number from 0 to 1" in said
    assert "'2. The gift box' is empty" in said and "'1. The email' is 'x'" in said
    assert marks(folder) == {"annika": (3, None)}


def test_of_two_markers_the_later_never_wins_in_silence(folder, sheet):
    fill(save_as="other.xlsx", annika=[0, 1, 1], bertrand=[0, 0, 0], catalina=[1, 1, 1, "Mine."])
    fill(annika=[1, 1, 0], bertrand=[0, 0, 0], catalina=[1, 1, 1, "Good."], dmitri=[1, 0, 0])
    mark_in_gradebook(folder, "dmitri", 2)
    said = course("marks", sheet, "other.xlsx", succeeds=False)
    assert said.count("mark one answer differently") == 2 and "another mark, of 2" in said
    assert marks(folder) == {"bertrand": (0, None), "dmitri": (2, None)}
    course("marks", sheet, succeeds=False)
    said = course("marks", "other.xlsx", succeeds=False)
    assert "another mark" in said and "another comment" in said
    assert marks(folder)["catalina"] == (3, "Good.")
    course("marks", "other.xlsx", "--replace")
    assert marks(folder)["catalina"] == (3, "Mine.")


def test_an_old_sheet_in_the_folder_neither_complains_nor_undoes_a_later_mark(folder, sheet):
    fill(annika=[1, 1, 1], bertrand=[1, 0, 0])
    course("marks", "marking-sheets")
    mark_in_gradebook(folder, "annika", 2)
    assert "0 recorded, 2 recorded before" in course("marks", "marking-sheets")
    for score in 0, 1:
        fill(bertrand=[score, 0, 0])
        course("marks", "marking-sheets", "--replace")
        assert marks(folder) == {"annika": (2, None), "bertrand": (score, None)}
    course("marks", sheet, "--replace")
    assert marks(folder)["annika"] == (3, None)


def test_a_changed_answer_needs_a_new_sheet_and_changed_code_does_not(folder, sheet):
    fill(annika=[1, 1, 1], bertrand=[1, 0, 0], dmitri=[0, 1, 1])
    mark_in_gradebook(folder, "catalina", 1)
    for student in "annika", "catalina":
        hand_in(folder.root, student, LESSON, solved(LESSON, **{QUESTION: f"No, says {student}."}))
    code = {QUESTION: ANSWERS["bertrand"], "recall_per_class": "pass"}
    hand_in(folder.root, "bertrand", LESSON, solved(LESSON, **code))
    assert course("marks", sheet, succeeds=False).count("run `course grade`") == 2
    grade(folder.root)
    assert "the answer has changed" in course("marks", sheet, "--replace", succeeds=False)
    assert marks(folder) == {"bertrand": (1, None), "catalina": (1, None), "dmitri": (2, None)}

    course("sheets", "--lesson", "5", "-o", "again")
    with editing(f"again/{LESSON}.xlsx") as tab:
        assert sorted(str(cell.value) for cell in tab["G"]) == ["1", "Earlier score", "None"]
        for row in tab.iter_rows(min_row=2):
            row[2].value, row[3].value, row[4].value = 1, 0, 0
    assert "still to mark" not in course("marks", sheet, "again")
    assert "0 refused" in course("marks", sheet, "--replace")
    assert marks(folder)["annika"] == (1, None)


def test_after_the_points_change_an_old_sheet_is_refused_and_a_new_one_has_one_score(folder, sheet):
    fill(annika=[1, 1, 1])
    source = json.loads(folder.source(LESSON).read_bytes())
    find(source, QUESTION)["metadata"]["nbgrader"]["points"] = 5
    folder.source(LESSON).write_text(json.dumps(source), encoding="utf-8")
    grade(folder.root)
    assert "no column headed 'Score (out of 5)'" in course("marks", sheet, succeeds=False)
    assert "adds up to 3 points" in course("sheets", "--lesson", "5", "-o", "again")
    fill(f"again/{LESSON}.xlsx", annika=[4.5, "Good."])
    course("marks", "again")
    assert marks(folder) == {"annika": (4.5, "Good.")}


def test_a_code_that_is_lost_or_beside_another_answer_gives_nobody_a_mark(folder, sheet):
    fill(**dict.fromkeys(ANSWERS, [1, 1, 1]))
    with editing() as tab:
        tab["A2"], tab["A3"] = tab["A3"].value, tab["A2"].value
        tab["A4"], tab["A5"] = None, "aaaa" + tab["A5"].value[4:]
    said = course("marks", sheet, succeeds=False)
    assert said.count("belongs to another code") == 2
    assert "row 4: its code is missing" in said and "row 5: this class has no answer" in said
    assert marks(folder) == {}


@pytest.mark.parametrize("separator", ",;\t")
def test_a_sheet_may_be_rearranged_and_saved_as_csv(folder, sheet, separator):
    fill(annika=[" 1 ", "0,5", "TRUE", COMMENT], dmitri=["no", "✓", "0.0"])
    header, *table = load_workbook(sheet).worksheets[0].values
    chance = random.Random(separator)
    chance.shuffle(table)
    order = chance.sample(range(len(header)), len(header))
    table = [[heading.upper() for heading in header], [None] * len(header), *table]
    with Path("saved.csv").open("w", encoding="utf-8-sig", newline="") as file:
        lines = [["Week 5"], *([row[column] for column in order] for row in table), ["Sum", 3.5]]
        csv.writer(file, delimiter=separator).writerows(lines)
    course("marks", "saved.csv")
    assert marks(folder) == {"annika": (2.5, COMMENT), "dmitri": (1, None)}


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice isn't on PATH")
def test_a_sheet_survives_libreoffice(folder, sheet, tmp_path):
    fill(annika=[1, 0.5, 0, COMMENT], bertrand=[0, 0, 1])
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(["soffice", profile, "--headless", "--convert-to", "xlsx", sheet], check=True)
    saved = load_workbook(f"{LESSON}.xlsx").worksheets[0]
    assert {cell.data_type for cell in saved["B"]} == {"s"}
    course("marks", f"{LESSON}.xlsx")
    assert marks(folder) == {"annika": (1.5, COMMENT), "bertrand": (1, None)}


def test_a_file_that_is_no_sheet_stops_everything_with_its_cause(folder, sheet, monkeypatch):
    fill(annika=[1, 1, 1])
    with editing(save_as="headless.xlsx") as tab:
        tab.delete_rows(1)
    Path("cut.xlsx").write_bytes(Path(sheet).read_bytes()[:2000])
    causes = {
        "headless.xlsx": "no row of headings",
        "cut.xlsx": "can't be read",
        "my-class/grades.csv": "isn't a marking sheet",
        "my-class/source": "no spreadsheet in",
    }
    for path, cause in causes.items():
        assert cause in course("marks", sheet, path, succeeds=False)
    monkeypatch.setattr(reading, "MAX_BYTES", Path(sheet).stat().st_size)
    assert "too much" in course("marks", sheet, succeeds=False)
    assert marks(folder) == {}


def test_code_that_waits_for_a_marker_is_sent_to_formgrader(folder):
    with gradebook(folder.root) as book:
        book.find_grade("test_recall_per_class", LESSON, LESSON, "annika").auto_score = None
        book.db.commit()
    assert "Left out 1 answer (it is code" in course("sheets", "--lesson", "5")


def test_a_lesson_with_nothing_to_mark_says_so(folder):
    assert "no answer that is marked by hand" in course("sheets", "--lesson", "2", succeeds=False)
    assert "Nothing has been graded" in course("sheets", "--lesson", "4", succeeds=False)
