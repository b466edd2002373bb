"""An assignment's files, its model answer and its holds, through the instructor's commands."""

import json

import pytest

from autograder.grading.limits import SCRATCH_BYTES
from autograder.grading.model import Hold
from tests.classroom.making import LESSON, RIGHT, WRONG, course, labelled
from tests.grading.making import find, rows, save

pytestmark = pytest.mark.confined

NEEDS_MODULE = "import only_mine\ndef double(x):\n    return only_mine.TWO * x"
HELD = 0, 5, Hold.SURROUNDINGS
BROKEN_CHECK = """\
from autograder.checks.model import Exercise
def cases(random):
    return 1 / 0
EXERCISES = [Exercise("double", cases=cases, hints=("Multiply.",))]
"""


def set_test(instructor, source):
    instructor.edit(lambda notebook: find(notebook, "test_double").update(source=source))


def test_one_step_settles_every_hold_of_one_cause_and_no_other(instructor):
    other = NEEDS_MODULE.replace("only_mine", "another")
    for student, code in {
        "ada": NEEDS_MODULE,
        "bo": NEEDS_MODULE,
        "cy": other,
        "di": WRONG,
    }.items():
        instructor.hand_in(student, instructor.answered(code))
    assert "module:only_mine" in instructor.grade()
    assert (instructor.standing("ada"), instructor.standing("di")) == (HELD, (0, 5))
    for path in "grades.csv", "scores.csv", "report.html", f"feedback/ada/{LESSON}/{LESSON}.html":
        assert "only_mine" in (instructor.root / path).read_text("utf-8"), path
    assert "module:another" in instructor.run("settle", "module:typo", "--credit=1", succeeds=False)
    assert "module:another" not in instructor.run("settle", "module:only_mine")
    assert instructor.run("settle", "module").count("module:") == 2
    assert instructor.standing("ada") == HELD

    instructor.run("settle", "module:only_mine", "--credit", 1)
    instructor.hand_in("ed", instructor.answered(NEEDS_MODULE))
    instructor.grade()
    final = {
        row["student"]: row["total"]
        for row in rows(instructor.root / "grades.csv")
        if row["final"] == "yes"
    }
    assert final == {"ada": "3", "bo": "3", "di": "0"}


def test_a_hold_ends_by_itself_once_its_cause_is_gone(instructor, tmp_path_factory):
    shared = tmp_path_factory.mktemp("shared")
    code = f"def double(x):\n    return x * int(open('{shared}/two').read())"
    instructor.hand_in("ada", instructor.answered(code))
    instructor.configure(f"c.GradingLimits.readable = ['{shared}']")
    instructor.grade()
    assert instructor.standing("ada") == HELD
    save(b"2", shared / "two")
    instructor.grade()
    assert instructor.standing("ada") == (3, 5)


@pytest.mark.parametrize("place", ["source", ".", ".."])
def test_no_part_of_the_class_folder_can_be_made_readable(instructor, place):
    instructor.hand_in("ada")
    instructor.configure(f"c.GradingLimits.readable = ['{instructor.root / place}']")
    assert "overlaps the class folder" in instructor.grade()
    assert Hold.NEW_WORK in instructor.standing("ada")


def test_an_assignments_files_are_there_at_any_size_and_stay_as_they_are(instructor):
    place = instructor.root / "source" / LESSON
    with save(b"", place / "data" / "big").open("wb") as big:
        big.truncate(SCRATCH_BYTES + 1)
    save(b"2", place / "data" / "small")
    for number in range(2001):
        save(b"", place / "pictures" / str(number))
    set_test(
        instructor,
        f"assert double(2) == 4 and len(open('data/big', 'rb').read()) > {SCRATCH_BYTES}",
    )
    others = [place / f"{LESSON}.ipynb", instructor.root / "gradebook.db", "data/big"]
    tries = [f"open('{path}', '{mode}')" for path, mode in zip(others, "rra", strict=True)]
    uses = "import os\nopen('data/small', 'a').write('0')\nopen('pictures/2000')\n"
    uses += "assert len(os.listdir('pictures')) == 2001 and open('data/small').read() == '20'"
    for number, code in enumerate([uses, uses, *tries]):
        body = code.replace("\n", "\n    ")
        instructor.hand_in(
            f"s{number}", instructor.answered(RIGHT.replace("\n", f"\n    {body}\n"))
        )
    instructor.grade()
    assert [instructor.standing(f"s{n}") for n in range(5)] == [(3, 5)] * 2 + [HELD] * 3


@pytest.mark.parametrize(
    ("test", "why", "standings"),
    [
        ("import nose_like\nassert double(2) == 4", "the module nose_like", [HELD, HELD]),
        ("assert double(2) == 2, 'a slip'", "AssertionError: a slip", [HELD, (3, 5)]),
    ],
)
def test_a_model_answer_that_falls_short_is_told_at_release(instructor, test, why, standings):
    set_test(instructor, test)
    assert why in course("init", instructor.root, "--no-lessons")
    instructor.hand_in("ada")
    instructor.hand_in("bo", instructor.answered(WRONG))
    instructor.hand_in("blank", json.loads(instructor.folder.release(LESSON).read_bytes()))
    assert why in instructor.grade()
    assert [instructor.standing("ada"), instructor.standing("bo")] == standings
    assert instructor.standing("blank") == (0, 5)


def test_a_source_with_no_model_answer_holds_nothing(instructor):
    instructor.edit(lambda notebook: find(notebook, "double").update(source="# Write it here."))
    instructor.hand_in("bo", instructor.answered(WRONG))
    instructor.grade()
    assert instructor.standing("bo") == (0, 5)


def test_a_check_whose_cases_raise_is_named_and_holds_only_its_own_test(instructor):
    save(BROKEN_CHECK.encode(), instructor.folder.checks / "doubling.py")
    test = labelled("from autograder import check\ncheck(double)", "check_double", points=1)
    instructor.edit(lambda notebook: notebook["cells"].append(test))
    instructor.hand_in("ada")
    assert "checks/doubling.py, line 3" in instructor.run("grade", succeeds=False)
    assert instructor.standing("ada") == (3, 6, Hold.SURROUNDINGS)


@pytest.mark.parametrize("version", [None, 1, 2])
def test_a_source_with_old_metadata_is_released_and_left_as_it_is(instructor, version):
    def make_old(notebook):
        for label in (c["metadata"]["nbgrader"] for c in notebook["cells"] if c["metadata"]):
            del label["task"], label["schema_version"]
            label.update({"schema_version": version} if version else {})

    instructor.edit(make_old)
    before = instructor.folder.source(LESSON).read_bytes()
    instructor.hand_in("ada")
    instructor.grade()
    assert instructor.standing("ada") == (3, 5)
    assert instructor.folder.source(LESSON).read_bytes() == before
