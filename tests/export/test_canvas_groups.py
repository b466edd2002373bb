"""Canvas names a group's file after the group, and gives it one member's ID."""

import json
import shutil
import zipfile

import pytest

from tests.classroom.making import LESSON, POINT_A_DAY, RIGHT, course, small_lesson
from tests.grading.making import rows, save

PEOPLE = {41: "Roy, Ada", 42: "Li, Bo", 43: "Ng, Cy"}
RED = "teamred_LATE_41_901"


@pytest.fixture
def teacher(instructor, tmp_path):
    """Ada and Bo have handed in an earlier lesson. Cy has handed in nothing of their own."""
    save(small_lesson("An earlier week, on another subject"), instructor.folder.source("earlier"))
    course("init", instructor.root, "--no-lessons")
    instructor.configure(POINT_A_DAY)
    instructor.set_due_date()
    notebook = (instructor.root / "release" / "earlier" / "earlier.ipynb").read_bytes()
    take_in(instructor, "royada_41_801", "libo_42_802", content=notebook)
    roster = "".join(f'"{name}",{id},A\n' for id, name in PEOPLE.items())
    save(f"Student,ID,Section\n{roster}".encode(), tmp_path / "roster.csv")
    members = "".join(f"{id},Team Red\n" for id in PEOPLE)
    save(f"canvas_user_id,group_name\n{members}".encode(), tmp_path / "groups.csv")
    return instructor


def take_in(teacher, *senders, content=None):
    download = teacher.root.with_name("download.zip")
    with zipfile.ZipFile(download, "w") as archive:
        for sender in senders:
            archive.writestr(f"{sender}_work.ipynb", content or json.dumps(teacher.answered(RIGHT)))
    teacher.grade(download)


def export(teacher):
    """What was said, and the grades by ID."""
    roster, groups, upload = (
        teacher.root.with_name(f"{n}.csv") for n in ("roster", "groups", "up")
    )
    said = teacher.run("export", roster, "--lesson", LESSON, "--groups", groups, "-o", upload)
    return said, {row["ID"]: row[LESSON] for row in rows(upload)}


def give_time(teacher, who="Team Red", **options):
    table = f"Student,Time\n{who},2027-02-07 11:00 UTC\n"
    path = save(table.encode(), teacher.root.with_name("times.csv"))
    return teacher.run("times", path, "--lesson", LESSON, **options)


@pytest.mark.parametrize("member", ["Bo Li", "Cy Ng"])
def test_a_members_extension_counts_for_the_group(teacher, member):
    teacher.run("extend", member, "--lesson", LESSON, "--days", 2)
    take_in(teacher, RED)
    give_time(teacher)
    teacher.grade()
    assert export(teacher)[1] == {"41": "3.00", "42": "3.00", "43": "3.00"}
    assert "Extensions" not in teacher.grade()
    teacher.run("extend", member, "--lesson", LESSON, "--days", 0)
    assert export(teacher)[1] == {"41": "1.00", "42": "1.00", "43": "1.00"}


def test_an_extension_that_waited_does_not_shorten_the_groups(teacher):
    teacher.run("extend", "Bo Li", "--lesson", LESSON, "--days", 1)
    take_in(teacher, RED)
    give_time(teacher)
    teacher.run("extend", "Team Red", "--lesson", LESSON, "--days", 2)
    teacher.grade()
    assert set(export(teacher)[1].values()) == {"3.00"}


def test_a_groups_name_stays_on_the_groups_work(teacher):
    take_in(teacher, RED)
    teacher.set_points(4)
    teacher.grade()
    own = [row for row in rows(teacher.root / "grades.csv") if row["student"] == "royada_41"]
    assert {row["lesson"]: row["name"] for row in own} == {"earlier": "royada", LESSON: "teamred"}


def test_a_members_own_file_is_not_passed_over(teacher, tmp_path):
    take_in(teacher, "teamred_41_901")
    teacher.grade(save(teacher.answered(RIGHT), tmp_path / "mail" / "Bo Li.ipynb"))
    said, grades = export(teacher)
    assert grades == {"41": "3.00", "43": "3.00"}
    assert "royada_41 or libo_42" in said and "Not found" not in said
    shutil.rmtree(teacher.folder.submitted / "libo_42" / LESSON)
    assert export(teacher)[1].keys() == {"41", "42", "43"}


def test_a_groups_later_file_under_another_id_takes_over(teacher, tmp_path):
    take_in(teacher, "teamred_41_901")
    teacher.run("extend", "Team Red", "--lesson", LESSON, "--days", 2)
    take_in(teacher, "teamred_LATE_42_902")
    give_time(teacher, "42")
    teacher.grade()
    said, grades = export(teacher)
    assert "the same group counts (1):\n  royada_41" in said
    assert grades == {"41": "3.00", "42": "3.00", "43": "3.00"}
    teacher.run("return", "--lesson", LESSON, "-o", tmp_path / "feedback.zip")
    with zipfile.ZipFile(tmp_path / "feedback.zip") as archive:
        assert archive.namelist() == ["teamred_42_902_feedback.ipynb"]
    assert "teamred: libo_42 or royada_41" in give_time(teacher, "teamred", succeeds=False)
