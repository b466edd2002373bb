"""Whatever is in source/, each good assignment is released and graded, and each bad one named."""

import re
import shutil

import pytest

from autograder.class_folder import ClassFolder
from autograder.grading.gradebook.connect import load_config
from autograder.grading.gradebook.records import read_records
from autograder.grading.model import Hold
from autograder.lessons import lesson_names
from tests.classroom.making import (
    LESSON,
    Instructor,
    course,
    labelled,
    nbgrader,
    small_lesson,
    snapshot,
)
from tests.grading.making import find, gradebook, new_cell, rows, save

SCRATCH = small_lesson() | {"cells": [new_cell("answer = 42") | {"id": "a"}]}


@pytest.mark.parametrize("lesson, real", [("sums", "sums"), ("ps1", "problem1")])
@pytest.mark.parametrize(
    "stray", ["Untitled", "{}-Copy1", "{} (1)", "{}_backup", "Copy of {}", "old", "{}.v2"]
)
def test_a_backup_is_no_part_of_its_lesson(tmp_path, lesson, real, stray):
    folder = ClassFolder(tmp_path)
    save(small_lesson(), folder.source(lesson, real))
    save(small_lesson(), folder.release(lesson, real))
    path = save(small_lesson("Before an edit"), folder.source(lesson, stray.format(real)))
    assert (folder.notebooks(lesson), folder.stray_notebooks(lesson)) == ([real], [path])


def test_backups_and_scratch_notebooks_are_named_and_never_released(instructor):
    instructor.hand_in("ada")
    instructor.grade()
    save(small_lesson(), instructor.folder.source(LESSON, "sums backup"))
    save(SCRATCH, instructor.folder.source(LESSON, "trying things"))
    save(small_lesson(), instructor.folder.source(LESSON).with_suffix(".ipynb.bak"))
    instructor.set_points(4)
    assert "source/sums/sums backup.ipynb" in instructor.grade()
    assert instructor.standing("ada") == (4, 6)
    nbgrader("generate_assignment", LESSON, cwd=instructor.root)
    assert [path.name for path in instructor.root.glob("release/sums/*")] == ["sums.ipynb"]
    assert instructor.standing("ada") == (4, 6)


@pytest.mark.parametrize("name", ["lab 2+", "lab [2]", "Übung (3)"])
def test_an_assignment_may_have_any_name(instructor, name):
    shutil.rmtree(instructor.root / "source" / LESSON)
    save(small_lesson(), instructor.folder.source(name))
    course("init", instructor.root, "--no-lessons")
    instructor.hand_in("ada", lesson=name)
    instructor.grade()
    assert instructor.standing("ada", name) == (3, 5)


def with_cell(cell):
    return small_lesson() | {"cells": [*small_lesson()["cells"], cell | {"id": "extra"}]}


@pytest.mark.parametrize(
    "content, cause",
    [
        (b"{", "JSON"),
        (with_cell(labelled("1", "why", points=1)), "Duplicate grade id: why"),
        (with_cell(labelled("### BEGIN SOLUTION", "open", solution=True)), "no end solution"),
        (with_cell(labelled("check(tripel)", "test", points=1)), "no exercise called 'tripel'"),
    ],
    ids=["cut off", "one id twice", "open marker", "unknown check"],
)
def test_one_bad_assignment_is_named_and_stops_no_other(instructor, content, cause):
    save(content, instructor.folder.source("bad"))
    instructor.hand_in("ada")
    assert re.search(f"source/bad can't be released: .*{cause}", instructor.grade())
    assert instructor.standing("ada") == (3, 5)
    assert not instructor.folder.release("bad").parent.exists()


def test_a_refused_edit_keeps_the_release_and_the_marks(instructor, tmp_path):
    instructor.hand_in("ada")
    instructor.grade()
    instructor.mark("ada", "why", 2)
    released = snapshot(instructor.root / "release")
    instructor.set_points(4)
    instructor.edit(lambda source: source["cells"].remove(find(source, "why")))
    assert "'why' is gone from the source, but it has marks" in instructor.grade()
    assert "'why' is gone" in instructor.run("handout", tmp_path / "out.zip", succeeds=False)
    regenerate = "generate_assignment", LESSON, "--force"
    assert "'why' is gone" in nbgrader(*regenerate, cwd=instructor.root, succeeds=False)
    assert snapshot(instructor.root / "release") == released
    assert instructor.standing("ada") == (5, 5, Hold.LESSON_CHANGED)


def test_releasing_an_edit_takes_final_out_of_the_tables(instructor):
    instructor.hand_in("ada")
    instructor.grade()
    instructor.set_points(4)
    course("init", instructor.root, "--no-lessons")
    assert rows(instructor.root / "grades.csv")[0]["held_because"] == Hold.LESSON_CHANGED


def test_a_file_renamed_in_the_source_is_released_again(instructor):
    data = save(b"1,2\n", instructor.root / "source" / LESSON / "old.csv")
    course("init", instructor.root, "--no-lessons")
    data.rename(data.with_name("new.csv"))
    course("init", instructor.root, "--no-lessons")
    assert [path.name for path in instructor.root.glob("release/sums/*.csv")] == ["new.csv"]


def test_a_class_gains_new_lessons_but_not_those_that_it_dropped(tmp_path):
    first, second, *rest = lesson_names()
    folder = ClassFolder(tmp_path)
    course("init", tmp_path, "--lesson", 1, "--lesson", 2)
    edited = snapshot(folder.source(second).parent)
    for place in "source", "release":
        shutil.rmtree(tmp_path / place / first)
    assert f"Added {', '.join(rest)}." in course("init", tmp_path)
    assert folder.lessons() == [second, *rest] and snapshot(folder.source(second).parent) == edited
    course("init", tmp_path, "--lesson", 1)
    assert folder.lessons() == lesson_names()


def test_next_term_has_the_edits_but_new_secrets_and_no_students(instructor, tmp_path):
    def secrets(teacher):
        source = teacher.folder.source("02_gradient").read_text("utf-8")
        return set(re.findall(r'secret=\\"(\w{32})\\"', source))

    course("init", instructor.root, "--lesson", 1, "--lesson", 2)
    shutil.rmtree(instructor.root / "source" / "01_one_hot")
    save(b"EXERCISES = []", instructor.folder.checks / "mine.py")
    instructor.configure("c.GradingLimits.seconds = 99")
    instructor.configure("c.AddedQuestions.credit = {\n    'sums': 1,\n}")
    instructor.set_points(7)
    instructor.set_due_date()
    instructor.hand_in("ada")
    instructor.grade()
    before, new = snapshot(instructor.root), Instructor(tmp_path / "spring", instructor.launcher)
    course("init", new.root, "--from", instructor.root, "--no-lessons")
    assert snapshot(instructor.root) == before
    assert len(secrets(new)) == 3 and not secrets(new) & secrets(instructor)
    assert (new.folder.checks / "mine.py").exists() and "99" in new.folder.config_file.read_text()
    assert not load_config(new.folder).AddedQuestions
    with gradebook(new.root) as book:
        assert (book.students, book.find_assignment(LESSON).duedate) == ([], None)
    assert read_records(new.folder) == []
    new.hand_in("bo")
    new.grade()
    assert new.standing("bo") == (7, 9)
    assert "01_one_hot" not in course("init", new.root)
    assert "empty folder" in course("init", new.root, "--from", instructor.root, succeeds=False)


@pytest.mark.parametrize("spelling", ["sqlite:///{0}/gradebook.db", "sqlite:///{1}/gradebook.db"])
def test_next_terms_class_does_not_share_a_gradebook_named_by_its_path(instructor, spelling):
    url = spelling.format(instructor.root, instructor.root.as_posix())
    instructor.configure(f"c.CourseDirectory.db_url = {url!r}")
    new = ClassFolder(instructor.root.with_name("spring"))
    course("init", new.root, "--from", instructor.root, "--no-lessons")
    assert (new.root / "gradebook.db").exists()


def test_a_students_copy_of_a_given_file_counts_only_if_nbgrader_is_told_so(instructor):
    save(b"TIMES = 0", instructor.root / "source" / LESSON / "factor.py")
    save(b"TIMES = 2", instructor.folder.submitted / "ada" / LESSON / "factor.py")
    code = "from factor import TIMES\ndef double(x):\n    return TIMES * x"
    instructor.hand_in("ada", instructor.answered(code))
    instructor.grade()
    instructor.configure("c.Autograde.exclude_overwriting = {'sums': ['factor.py']}")
    assert "from 0/5 to 3/5" in instructor.grade()
