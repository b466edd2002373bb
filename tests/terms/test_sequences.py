"""Sequences of commands in which a stored conclusion would give a wrong grade."""

import io
import json
import os
import shutil
import zipfile
from datetime import timedelta
from itertools import permutations

import pytest
from nbgrader.apps.api import NbGraderAPI
from nbgrader.coursedir import CourseDirectory
from openpyxl import load_workbook

from autograder.grading.feedback.identical_work import identical_work
from autograder.grading.gradebook.connect import load_config
from autograder.grading.gradebook.records import UNTOUCHED, read_records
from autograder.grading.model import Hold
from tests.classroom.making import (
    DUE,
    LESSON,
    RIGHT,
    WRONG,
    borrowing_the_launcher,
    course,
    small_lesson,
)
from tests.grading.making import gradebook, rows, save
from tests.marking.making import editing

CANVAS = 'Student,ID,SIS Login ID,Section\n"Roy, Ada",41,ada,A\n"Li, Bo",42,bo,A\n"Ng, Cy",43,cy,A'
HEADINGS = "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission)"
ADA_IN_MOODLE = "Ada Roy_1_assignsubmission_file/sums.ipynb"
NAMES = "Lab 2.zip", "Lab 2 (1).zip"
ON_TIME = "Submitted for grading", "2027-02-05 11:00"
DAY_LATE = "Submitted for grading - 23 hours\N{NO-BREAK SPACE}late", "2027-02-06 11:00"
EXTENDED = "Submitted for grading - Extension granted until: 9 February 2027", DAY_LATE[1]


@pytest.fixture(autouse=True)
def in_a_container(monkeypatch, tmp_path):
    monkeypatch.setattr("autograder.lms.times.computer_zone", lambda: None)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def teacher(instructor, tmp_path):
    """Right code earns 3 points, and loses 0.3 of them for each day."""
    instructor.run("due", DUE, "--lesson", LESSON, "--penalty=10%", "--zone=UTC")
    save(CANVAS.encode(), tmp_path / "canvas.csv")
    return instructor


def write(teacher, name, content):
    return save(
        content.encode() if isinstance(content, str) else content, teacher.root.parent / name
    )


def download(teacher, notebooks, name="download.zip", saved=DUE):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for path, notebook in notebooks.items():
            entry = zipfile.ZipInfo(path, saved.timetuple()[:6])
            archive.writestr(entry, json.dumps(notebook or teacher.answered()))
    return write(teacher, name, stream.getvalue())


def worksheet(teacher, *attempts, name="worksheet.csv"):
    people = zip((1, 2), ("Ada Roy", "Bo Li"), attempts, strict=False)
    lines = [f"Participant {n},{who},{status},,5,{time}" for n, who, (status, time) in people]
    return write(teacher, name, "\n".join([HEADINGS, *lines]))


def grades(teacher):
    """By student, as grades.csv has them: a final total, or else why there is none."""
    return {
        row["student"]: float(row["total"]) if row["final"] == "yes" else row["held_because"]
        for row in rows(teacher.root / "grades.csv")
    }


def export(teacher, roster="canvas.csv", *options, succeeds=True):
    arguments = roster, "--lesson", LESSON, *options, "-o", "upload.csv"
    return teacher.run("export", *arguments, succeeds=succeeds)


def returned(teacher):
    teacher.run("return", "--lesson", LESSON, "-o", "back.zip", succeeds=None)
    contents = {}
    for path in teacher.root.parent.glob("back*.zip"):
        with zipfile.ZipFile(path) as archive:
            contents |= {name: archive.read(name).decode() for name in archive.namelist()}
        path.unlink()
    return contents


def extend(teacher, who, days):
    return teacher.run("extend", who, "--lesson", LESSON, "--days", days)


def two_late_teams(teacher):
    teams = dict.fromkeys(["red_LATE_41_901_sums.ipynb", "blue_LATE_43_902_sums.ipynb"])
    times = "Student,Time\nRed,2027-02-07 11:00\nBlue,2027-02-07 11:00"
    teacher.run("grade", download(teacher, teams), write(teacher, "times.csv", times))


def export_with_bo_in(teacher, team):
    groups = f"canvas_user_id,group_name\n41,Red\n42,{team}\n43,Blue"
    export(teacher, "canvas.csv", "--groups", write(teacher, "groups.csv", groups))


def test_a_corrected_file_of_groups_moves_an_extension_to_the_right_team(teacher):
    two_late_teams(teacher)
    extend(teacher, "Bo Li", 2)
    export_with_bo_in(teacher, "Blue")
    assert grades(teacher) == {"red_41": 2.4, "blue_43": 3}
    export_with_bo_in(teacher, "Red")
    assert grades(teacher) == {"red_41": 3, "blue_43": 2.4}


@pytest.mark.parametrize("exports_between", [False, True])
def test_a_teams_extension_replaces_its_members(teacher, exports_between):
    two_late_teams(teacher)
    extend(teacher, "Bo Li", 2)
    if exports_between:
        export_with_bo_in(teacher, "Red")
    extend(teacher, "Red", 1)
    export_with_bo_in(teacher, "Red")
    assert grades(teacher)["red_41"] == 2.7


def test_what_an_export_learns_from_a_worksheet_reaches_every_output(teacher):
    notebooks = dict.fromkeys([ADA_IN_MOODLE, "Bo Li_2_assignsubmission_file/sums.ipynb"])
    teacher.run("grade", download(teacher, notebooks), worksheet(teacher, ON_TIME, DAY_LATE))
    assert grades(teacher) == {"Ada_Roy_1": 3, "Bo_Li_2": 2.7}
    draft = "Draft (not submitted)", ON_TIME[1]
    export(teacher, worksheet(teacher, draft, EXTENDED))
    assert grades(teacher) == {"Ada_Roy_1": Hold.DRAFT, "Bo_Li_2": 3}
    assert [row["Grade"] for row in rows(teacher.root.parent / "upload.csv")] == ["3.00"]
    assert list(returned(teacher)) == ["Bo Li_2_assignsubmission_file/feedback.html"]


def test_an_extension_that_a_later_worksheet_lacks_waits_for_the_instructor(teacher):
    old = worksheet(teacher, DAY_LATE, name="old.csv")
    teacher.run("grade", download(teacher, {ADA_IN_MOODLE: None}), old)
    teacher.run("grade", worksheet(teacher, EXTENDED))
    export(teacher, old)
    assert grades(teacher) == {"Ada_Roy_1": 3}
    teacher.run("grade", worksheet(teacher, DAY_LATE))
    assert teacher.record("Ada_Roy_1").holds == (Hold.WORKSHEETS_DIFFER,)
    teacher.run("grade", write(teacher, "times.csv", f"Student,Time\nAda Roy,{DAY_LATE[1]}"))
    assert grades(teacher) == {"Ada_Roy_1": 2.7}


@pytest.mark.parametrize(
    ("until", "time", "grade"),
    [
        ("Tuesday, 9 February 2027, 12:00 PM", "2027-02-06 11:00", 3),
        ("Tuesday, 9 February 2027, 12:00 PM", "2027-02-10 11:00", 2.7),
        ("Shrove Tuesday", "2027-02-06 11:00", 3),
    ],
)
def test_a_given_time_keeps_moodles_extension(teacher, until, time, grade):
    row = f'"Submitted for grading - Extension granted until: {until}"', DAY_LATE[1]
    teacher.run("grade", download(teacher, {ADA_IN_MOODLE: None}), worksheet(teacher, row))
    teacher.run("grade", write(teacher, "times.csv", f"Student,Time\nAda Roy,{time}"))
    assert grades(teacher) == {"Ada_Roy_1": grade}


@pytest.mark.parametrize(("code", "grade"), [(RIGHT, 2.7), (WRONG, 0)])
def test_an_attempt_that_only_the_worksheet_has_waits_for_a_new_download(teacher, code, grade):
    """The same file comes again if it was a draft, which has since been submitted."""
    first = download(teacher, {ADA_IN_MOODLE: teacher.answered(WRONG)})
    teacher.run("grade", first, worksheet(teacher, ON_TIME))
    teacher.run("grade", worksheet(teacher, DAY_LATE))
    teacher.run("grade", first)
    assert grades(teacher) == {"Ada_Roy_1": Hold.NEWER_ATTEMPT}
    saved = DUE + timedelta(code == RIGHT)
    teacher.run("grade", download(teacher, {ADA_IN_MOODLE: teacher.answered(code)}, saved=saved))
    assert grades(teacher) == {"Ada_Roy_1": grade}


def test_the_last_edit_of_a_timestamp_counts_whatever_came_before(teacher):
    teacher.run("due", "--zone=America/New_York")
    teacher.run("grade", download(teacher, {"Lab_ada_attempt_2027-02-08-11-00-00_s.ipynb": None}))
    edits = {
        "2027-02-05 11:00 UTC": 3,
        "2027-02-05 11:00": Hold.TIME_UNCLEAR,
        "2027-02-05 11:00 UTC-5": 2.7,
        "Tuesday-ish": Hold.TIME_UNCLEAR,
    }
    for first, last in permutations(edits, 2):
        for text in first, last:
            save(text.encode(), teacher.folder.submitted / "ada" / LESSON / "timestamp.txt")
            teacher.run("grade")
        assert grades(teacher) == {"ada": edits[last]}, (first, last)
    save(b"late", teacher.folder.submitted / "ada" / LESSON / "timestamp.txt")
    assert "timestamp.txt" in teacher.run("grade")
    teacher.run("grade", write(teacher, "times.csv", "Student,Time\nada,2027-02-06 11:00"))
    assert grades(teacher) == {"ada": 2.4}


def test_worksheets_that_are_given_together_are_read_oldest_first(teacher):
    old, new = worksheet(teacher, DAY_LATE, name="old.csv"), worksheet(teacher, EXTENDED)
    os.utime(old, (0, 0))
    teacher.run("grade", download(teacher, {ADA_IN_MOODLE: None}), new, old)
    assert grades(teacher) == {"Ada_Roy_1": 3}


def test_one_students_date_shows_that_a_whole_worksheet_is_older(teacher):
    newer = worksheet(teacher, EXTENDED, DAY_LATE)
    teacher.run("grade", download(teacher, {ADA_IN_MOODLE: None}), newer)
    teacher.run("grade", worksheet(teacher, DAY_LATE, ON_TIME))
    assert grades(teacher) == {"Ada_Roy_1": 3}


@pytest.mark.parametrize("older, later", [NAMES, NAMES[::-1]])
def test_the_dates_inside_two_downloads_say_which_is_later(teacher, older, later):
    download(teacher, {ADA_IN_MOODLE: teacher.answered(WRONG)}, f"in/{older}", DUE - timedelta(1))
    download(teacher, {ADA_IN_MOODLE: teacher.answered(RIGHT)}, f"in/{later}")
    teacher.run("grade", "in")
    assert teacher.record("Ada_Roy_1").auto_score == 3


def test_a_correction_to_late_work_stays_late(teacher):
    late = {"Lab_ada_attempt_2027-02-06-11-00-00_sums.ipynb": teacher.answered(WRONG)}
    teacher.run("grade", download(teacher, late))
    teacher.run("grade", write(teacher, "ada.ipynb", teacher.answered(RIGHT)))
    assert grades(teacher) == {"ada": 2.7}


def test_canvass_late_work_with_an_extension_waits_for_its_time(teacher):
    teacher.run("grade", download(teacher, {"royada_LATE_41_901_sums.ipynb": None}))
    extend(teacher, "Ada Roy", 1 / 24)
    assert grades(teacher) == {"royada_41": Hold.LATE_WITHOUT_TIME}
    (row,) = rows(teacher.root / "grades.csv")
    assert row["late"] == "yes" and "1 hour" in row["note"]
    teacher.run("grade", write(teacher, "times.csv", "Student,Time\nAda Roy,2027-02-05 12:30"))
    assert grades(teacher) == {"royada_41": 3}


@pytest.mark.parametrize("knows_the_attempt", [True, False])
def test_a_reopened_row_makes_no_work_late(teacher, knows_the_attempt):
    teacher.run("grade", download(teacher, {ADA_IN_MOODLE: None}))
    if knows_the_attempt:
        teacher.run("grade", worksheet(teacher, ON_TIME))
    teacher.run("grade", worksheet(teacher, ("Reopened - 3 days 2 hours late", "2027-02-08 14:00")))
    assert grades(teacher) == {"Ada_Roy_1": 3 if knows_the_attempt else Hold.LATENESS_UNKNOWN}


@pytest.mark.parametrize(
    "name",
    ["Lab_ada_attempt_2027-02-05-17-30-00_sums.ipynb", "5-9 - Ada - Feb 5, 2027 530 PM - s.ipynb"],
)
def test_a_time_without_a_zone_waits_for_the_classs(instructor, name):
    instructor.run("due", "2027-02-05 18:00 +01:00", "--lesson", LESSON, "--penalty=zero")
    instructor.run("grade", download(instructor, {name: None}))
    assert list(grades(instructor).values()) == [Hold.ZONE_UNKNOWN]
    instructor.run("due", "--zone=Europe/Berlin")
    assert list(grades(instructor).values()) == [3]
    assert "Europe/Berlin" in instructor.run("grade")
    assert "17:30 CET" in "".join(returned(instructor).values())


def test_a_duplicate_is_neither_final_nor_marked_nor_returned(teacher, tmp_path):
    def in_sheets():
        shutil.rmtree("marking-sheets", ignore_errors=True)
        teacher.run("sheets", "--lesson", LESSON, "--all")
        tabs = (load_workbook(path).active for path in tmp_path.glob("marking-sheets/*.xlsx"))
        return [row[1] for tab in tabs for row in list(tab.values)[1:]]

    teacher.run(
        "grade",
        download(teacher, {"royada_41_901_sums.ipynb": teacher.answered(why="From Canvas.")}),
        write(teacher, "ada.ipynb", teacher.answered(why="By mail.")),
    )
    for student in "ada", "royada_41":
        teacher.mark(student, "why", 2)
    export(teacher, succeeds=False)
    assert grades(teacher) == dict.fromkeys(["ada", "royada_41"], Hold.DUPLICATE)
    assert not returned(teacher) and not in_sheets()
    shutil.rmtree(teacher.folder.submitted / "ada")
    export(teacher)
    assert grades(teacher) == {"ada": Hold.REPLACED, "royada_41": 5}
    assert len(returned(teacher)) == 1 and in_sheets() == ["From Canvas."]


def test_a_warning_of_the_wrong_file_lasts_until_the_export(teacher):
    save(small_lesson("An earlier week, on another subject"), teacher.folder.source("earlier"))
    course("init", teacher.root, "--no-lessons")
    notebooks = {
        "royada_41_901_sums.ipynb": json.loads(teacher.folder.release(LESSON).read_bytes()),
        "libo_42_902_sums.ipynb": teacher.answered(lesson="earlier"),
        "ngcy_43_903_sums.ipynb": None,
    }
    teacher.run("grade", download(teacher, notebooks))
    summary = teacher.run("grade")
    assert UNTOUCHED.text in summary and UNTOUCHED.text in export(teacher)
    assert teacher.standing("libo_42") == (None, 5, Hold.NOT_GRADED)
    assert teacher.record("libo_42", "earlier").note in summary


def test_an_edit_of_nbgraders_extension_or_timestamp_is_a_fact(teacher):
    late = {"Lab_ada_attempt_2027-02-08-11-00-00_sums.ipynb": None}
    teacher.run("grade", download(teacher, late))
    with gradebook(teacher.root) as book:
        book.grant_extension(LESSON, "ada", days=1)
    save(b"2027-02-07 11:00 UTC", teacher.folder.submitted / "ada" / LESSON / "timestamp.txt")
    for _ in range(2):
        teacher.run("grade", "download.zip")
        assert grades(teacher) == {"ada": 2.7}


def test_formgraders_autograde_button_keeps_the_penalty_and_gives_no_zero(teacher):
    notebooks = {ADA_IN_MOODLE: None, "Bo Li_2_assignsubmission_file/sums.ipynb": "broken"}
    teacher.run("grade", download(teacher, notebooks), worksheet(teacher, DAY_LATE, ON_TIME))
    before, config = grades(teacher), load_config(teacher.folder)
    assert before == {"Ada_Roy_1": 2.7, "Bo_Li_2": Hold.NOT_GRADED}
    with borrowing_the_launcher():
        formgrader = NbGraderAPI(CourseDirectory(config=config), config=config)
        assert all(formgrader.autograde(LESSON, student)["success"] for student in before)
    with gradebook(teacher.root) as book:
        stored = book.find_submission(LESSON, "Ada_Roy_1")
        assert (stored.score, stored.late_submission_penalty) == (3, 0.3)
    assert teacher.standing("Ada_Roy_1") == (2.7, 5)
    assert teacher.standing("Bo_Li_2") == (None, 5, Hold.NOT_GRADED)


def test_canvass_feedback_greets_nobody_by_the_name_of_a_file(teacher):
    teacher.run("grade", download(teacher, {"royada_41_901_sums.ipynb": None}))
    (feedback,) = returned(teacher).values()
    assert "royada" not in feedback
    export(teacher)
    (feedback,) = returned(teacher).values()
    assert "Feedback for Ada Roy" in feedback


@pytest.mark.parametrize("given", [["upload.csv", "feedback.zip"], ["."]])
def test_what_was_written_for_the_lms_is_not_taken_back_in(teacher, given):
    teacher.run("grade", download(teacher, {ADA_IN_MOODLE: None}), worksheet(teacher, DAY_LATE))
    export(teacher, "worksheet.csv")
    teacher.run("return", "--lesson", LESSON, "-o", "feedback.zip")
    (teacher.root.parent / "download.zip").unlink()
    (teacher.root.parent / "canvas.csv").unlink()
    teacher.run("grade", *given)
    assert grades(teacher) == {"Ada_Roy_1": 2.7}


def test_members_copies_of_a_groups_work_are_not_reported_as_identical(teacher):
    notebook = teacher.answered(why="Adding a number to itself gives twice that number. " * 3)
    people = {1: "Ada Roy", 2: "Bo Li"}
    copies = {f"Red-{who}_{n}_assignsubmission_file/s.ipynb": notebook for n, who in people.items()}
    teacher.run("grade", download(teacher, copies))
    assert identical_work(teacher.folder, read_records(teacher.folder))
    lines = [f"Participant {n},{who},Red,,5" for n, who in people.items()]
    text = "\n".join(["Identifier,Full name,Group,Grade,Maximum Grade", *lines])
    teacher.run("grade", write(teacher, "worksheet.csv", text))
    assert not identical_work(teacher.folder, read_records(teacher.folder))


def test_a_refused_extension_is_not_kept(teacher):
    namesakes = dict.fromkeys(f"royada_LATE_4{n}_90{n}_sums.ipynb" for n in (1, 2))
    teacher.run("due", "--penalty=zero")
    teacher.run("grade", download(teacher, namesakes))
    teacher.run("extend", "Ada Roy", "--lesson", LESSON, "--days=1", succeeds=False)
    teacher.run("grade")
    assert grades(teacher) == {"royada_41": 0, "royada_42": 0}


def test_grading_releases_an_edit_before_there_is_any_work(teacher):
    teacher.run("grade", succeeds=False)
    teacher.edit(lambda source: source["cells"][0].update(source="# Other words"))
    teacher.run("grade")
    assert "Other words" in teacher.folder.release(LESSON).read_text("utf-8")


def test_an_unclear_date_is_asked_about(teacher):
    teacher.run("grade", download(teacher, {"royada_LATE_41_901_sums.ipynb": None}))
    times = write(teacher, "times.csv", "Student,Time\nAda Roy,06/02/2027 11:00")
    assert "--dates" in teacher.run("grade", times, succeeds=False)
    teacher.run("grade", times, "--dates=day-first")
    assert grades(teacher) == {"royada_41": 2.7}


def test_a_moodle_week_takes_eight_commands(instructor, tmp_path):
    """With a penalty, an extension, a resubmission, a correction and an assistant."""
    run, bo = instructor.run, "Bo Li_2_assignsubmission_file/sums.ipynb"
    wrong, right = (instructor.answered(code, "It doubles.") for code in (WRONG, RIGHT))
    first = download(instructor, {ADA_IN_MOODLE: wrong, bo: wrong}, "Lab.zip", DUE - timedelta(1))
    later = download(instructor, {bo: right}, "Lab (1).zip", DUE + timedelta(2))
    correction = write(instructor, "Ada Roy corrected.ipynb", right)
    late = "Submitted for grading - 1 day 23 hours late", "2027-02-07 11:00"

    run("due", "2027-02-05 12:00", "--lesson", LESSON, "--penalty=10%", "--zone=Europe/Berlin")
    run("grade", first, worksheet(instructor, ON_TIME, ON_TIME))
    run("extend", "Bo Li", "--lesson", LESSON, "--days=1")
    run("grade", later, worksheet(instructor, ON_TIME, late), correction)
    run("sheets", "--lesson", LESSON, "--markers=ana")
    with editing(*tmp_path.glob("marking-sheets/*.xlsx")) as tab:
        for row in tab.iter_rows(min_row=2):
            row[2].value = 2
    run("marks", "marking-sheets")
    run("export", "worksheet.csv", "-o", "upload.csv")
    assert len(returned(instructor)) == 2
    assert [row["Grade"] for row in rows(tmp_path / "upload.csv")] == ["5.00", "4.50"]
