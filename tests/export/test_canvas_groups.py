"""Canvas names a group's file after the group, and gives it one member's ID."""

import json
import shutil
import zipfile

import pytest

from autograder.grading.model import Hold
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


def export(teacher, with_groups=True):
    """What was said, and the grades by ID."""
    roster, groups, upload = (
        teacher.root.with_name(f"{n}.csv") for n in ("roster", "groups", "up")
    )
    options = ["--groups", groups] * with_groups
    said = teacher.run("export", roster, "--lesson", LESSON, *options, "-o", upload)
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
    with pytest.raises(AssertionError, match="two submissions"):
        export(teacher)
    shutil.rmtree(teacher.folder.submitted / "libo_42" / LESSON)
    assert export(teacher)[1].keys() == {"41", "42", "43"}
    said = teacher.run("return", "--lesson", LESSON, "-o", tmp_path / "feedback.zip")
    assert "no longer in submitted/ (1):\n  libo_42" in said and "others" not in said


def test_a_groups_later_file_under_another_id_takes_over(teacher, tmp_path):
    take_in(teacher, "teamred_41_901")
    teacher.run("extend", "Team Red", "--lesson", LESSON, "--days", 2)
    take_in(teacher, "teamred_LATE_42_902")
    give_time(teacher, "42")
    teacher.grade()
    said, grades = export(teacher)
    assert "the same group counts in its place (1):\n  royada_41" in said
    assert grades == {"41": "3.00", "42": "3.00", "43": "3.00"}
    teacher.run("return", "--lesson", LESSON, "-o", tmp_path / "feedback.zip")
    with zipfile.ZipFile(tmp_path / "feedback.zip") as archive:
        assert archive.namelist() == ["teamred_42_902_feedback.ipynb"]
    assert "left out" not in said
    give_time(teacher, "teamred")
    assert "from libo_42" in teacher.run("extend", "Team Red", "--lesson", LESSON, "--days", 3)
    mail = save(teacher.answered(f"{RIGHT}  # fixed"), tmp_path / "mail" / "Team Red.ipynb")
    teacher.grade(mail)
    assert (
        "# fixed"
        in next((teacher.folder.submitted / "libo_42" / LESSON).glob("*.ipynb")).read_text()
    )


def test_an_extension_follows_a_groups_work_without_the_group_set(teacher):
    take_in(teacher, RED)
    teacher.run("extend", "Team Red", "--lesson", LESSON, "--days", 2)
    take_in(teacher, "teamred_LATE_42_902")
    give_time(teacher, "42")
    teacher.grade()
    assert export(teacher, with_groups=False)[1] == {"41": "3.00", "42": "3.00"}
    assert "royada_41, sums: from" not in teacher.grade()
    assert "from 3/5 to 1/5" in teacher.run("extend", "Team Red", "--lesson", LESSON, "--days", 0)


def test_a_groups_earlier_file_is_never_exported_or_final(teacher):
    for file, counts, not_ in (
        ("41_901", "41", None),
        ("42_902", "42", "royada_41"),
        ("41_903", "41", "libo_42"),
    ):
        take_in(teacher, f"teamred_{file}")
        assert export(teacher, with_groups=False)[1][counts] == "3.00"
        held = [row["student"] for row in rows(teacher.root / "grades.csv") if row["final"] == "no"]
        assert held == [not_] * bool(not_)


@pytest.mark.parametrize("again", ["teamred_LATE_41_902", "teamred_LATE_42_902"])
def test_an_extension_does_not_excuse_what_replaces_dated_work(teacher, again):
    take_in(teacher, RED)
    teacher.run("extend", "Bo Li", "--lesson", LESSON, "--days", 1)
    give_time(teacher)
    teacher.grade()
    assert set(export(teacher)[1].values()) == {"2.00"}
    take_in(teacher, again, content=json.dumps(teacher.answered(f"{RIGHT}  # again")))
    with pytest.raises(AssertionError, match="depends on the time"):
        export(teacher)
    give_time(teacher)
    teacher.grade()
    assert export(teacher)[1] == {"41": "2.00", "42": "2.00", "43": "2.00"}


def test_work_in_another_lessons_download_waits_for_its_time(teacher, tmp_path):
    earlier = json.dumps(teacher.answered(RIGHT, lesson="earlier"))
    download = tmp_path / "mixed.zip"
    with zipfile.ZipFile(download, "w") as archive:
        for number in range(5):
            content = earlier if number < 3 else json.dumps(teacher.answered(RIGHT))
            archive.writestr(f"s{'_LATE' * (number == 4)}_5{number}_90{number}_work.ipynb", content)
    assert "most of this download is earlier" in teacher.grade(download)
    for student in "s_53", "s_54":
        assert teacher.standing(student) == (3, 5, Hold.TIME_NEEDED)
    give_time(teacher, "53")
    teacher.grade()
    assert teacher.standing("s_53") == (1, 5)


def test_an_emailed_file_of_a_newcomer_finds_their_row(teacher, tmp_path):
    mail = save(teacher.answered(RIGHT), tmp_path / "mail" / "Cy Ng lab 4 corrected (1).ipynb")
    assert "a new student" in teacher.grade(mail)
    assert export(teacher)[1] == {"43": "3.00"}


def test_a_duplicate_that_is_deleted_stays_so_but_its_lateness_counts(teacher, tmp_path):
    take_in(teacher, "ngcy_LATE_43_901")
    teacher.grade(save(teacher.answered(RIGHT), tmp_path / "mail" / "43.ipynb"))
    shutil.rmtree(teacher.folder.submitted / "ngcy_43" / LESSON)
    teacher.set_points(4)
    assert "folder is empty" not in teacher.grade()
    with pytest.raises(AssertionError, match="depends on the time"):
        export(teacher, with_groups=False)
    give_time(teacher, "43")
    teacher.grade()
    assert export(teacher, with_groups=False)[1] == {"43": "2.00"}


def test_a_regrade_that_changes_no_page_leaves_nothing_to_send(teacher, tmp_path):
    teacher.hand_in("di")
    teacher.grade()
    sent = tmp_path / "sent.zip"
    teacher.run("return", "--lesson", LESSON, "-o", sent)
    teacher.configure("c.GradingLimits.seconds = 70")
    teacher.grade()
    again = "--lesson", LESSON, "--since", sent, "-o", tmp_path / "rest.zip"
    assert "is new" in teacher.run("return", *again, succeeds=False)


def test_a_changed_penalty_is_not_put_down_to_a_setting(teacher):
    take_in(teacher, RED)
    give_time(teacher)
    teacher.grade()
    assert "from 1/5 to 2/5" in teacher.run("extend", "Team Red", "--lesson", LESSON, "--days", 1)
    teacher.configure(f"{POINT_A_DAY.replace('86400', '43200')}\nc.GradingLimits.seconds = 70")
    assert "from 2/5 to 1/5, because the due date, the time or the late pen" in teacher.grade()


@pytest.mark.parametrize("sender", ["ngcy_LATE_43_901", RED])
def test_an_extension_follows_someone_who_first_came_by_mail(teacher, tmp_path, sender):
    teacher.grade(save(teacher.answered(lesson="earlier"), tmp_path / "mail" / "Cy Ng.ipynb"))
    take_in(teacher, sender)
    give_time(teacher, sender.split("_")[2])
    teacher.run("extend", "Cy Ng", "--lesson", LESSON, "--days", 2)
    teacher.grade()
    assert export(teacher)[1]["43"] == "3.00"
