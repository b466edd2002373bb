"""One file gives the times of all the late work."""

import json
import zipfile

import pytest

from tests.classroom.making import LESSON, POINT_A_DAY, RIGHT, course, small_lesson
from tests.grading.making import rows, save

TIME_HEADING = "Last modified (submission)"
WORKSHEET = """Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission)
Participant 1,Ada Roy,Submitted for grading,,5,"Friday, 5 February 2027, 5:00 AM"
Participant 2,Bo Li,Submitted for grading - 25 hours late,,5,"Saturday, 6 February 2027, 7:00 AM"
Participant 3,Cy Ng,Submitted for grading - Extension granted,,5,"Sunday, 7 February 2027, 1:15 PM"
Participant 4,Di Fox,No submission,,5,-
"""


def finals(instructor):
    return [row["student"] for row in rows(instructor.root / "grades.csv") if row["final"] == "yes"]


def take_in(instructor, names, answer=RIGHT):
    instructor.configure(POINT_A_DAY)
    download = instructor.root.with_name("download.zip")
    with zipfile.ZipFile(download, "w") as archive:
        for name in names:
            archive.writestr(name, json.dumps(instructor.answered(answer)))
    instructor.grade(download)
    return download


def test_moodles_worksheet_dates_the_work_that_it_calls_late(instructor, tmp_path, monkeypatch):
    monkeypatch.setenv("TZ", "America/Chicago")
    people = "Ada Roy_1", "Bo Li_2", "Cy Ng_3"
    download = take_in(instructor, [f"{who}_assignsubmission_file/sums.ipynb" for who in people])
    worksheet, upload = save(WORKSHEET.encode(), tmp_path / "sheet.csv"), tmp_path / "upload.csv"
    assert finals(instructor) == []
    assert "may be late" in instructor.run(
        "return", "--lesson", LESSON, "-o", upload, succeeds=False
    )
    instructor.set_due_date()
    assert "Bo_Li_2, sums: from 3/5 to 1/5" in instructor.run("times", worksheet)
    assert "Scores that changed" not in instructor.grade(download)
    instructor.run("export", worksheet, "-o", upload)
    assert [row["Grade"] for row in rows(upload)] == ["3.00", "1.00", "3.00"]
    assert finals(instructor) == ["Ada_Roy_1", "Bo_Li_2", "Cy_Ng_3"]


def test_a_time_is_held_against_how_late_moodle_says_it_is(instructor, tmp_path, monkeypatch):
    monkeypatch.setenv("TZ", "Etc/UTC")
    people = {
        "Agrees": ("2 days 3 hours", "2027-02-07 15:40"),
        "Seconds": ("30 secs", "2027-02-05 12:00"),
        "Extended": ("2 hours", "2027-02-08 14:00"),
        "Zoned": ("2 hours", "2027-02-05 09:00"),
        "Harmless": ("2 hours", "2027-02-05 17:00"),
    }
    lines = [f"Identifier,Full name,Status,Grade,Maximum Grade,{TIME_HEADING}"] + [
        f"Participant {number},{who},Submitted for grading - {late} late,,5,{time}"
        for number, (who, (late, time)) in enumerate(people.items())
    ]
    take_in(
        instructor, [f"{who}_{n}_assignsubmission_file/s.ipynb" for n, who in enumerate(people)]
    )
    instructor.set_due_date()
    worksheet = save("\n".join(lines).encode(), tmp_path / "sheet.csv")
    assert "Extended_2, sums\n  Zoned_3" in instructor.run("times", worksheet)
    assert totals(instructor) == {"Agrees_0": "0", "Seconds_1": "2", "Harmless_4": "2"}
    instructor.run("extend", "Extended", "--lesson", LESSON, "--days", 3)
    assert totals(instructor)["Extended_2"] == "2"


def test_a_table_dates_canvass_late_work_and_names_the_rows_it_cannot_use(instructor, tmp_path):
    people = "royada_LATE_1", "libo_LATE_2", "ngcy_LATE_3", "foxdi_LATE_4"
    take_in(instructor, [f"{who}_90_sums.ipynb" for who in people])
    instructor.set_due_date()
    table = """Late work
student;TIME
Ada Roy;2027-02-05 13:00 UTC

2;Feb 7, 2027 9:30 AM +01:00
Di Fox;2027-02-06 10:00
Di Fox;2027-02-09 10:00
Nobody;2027-02-06 10:00
"""
    path = save(table.encode(), tmp_path / "late.csv")
    said = instructor.run("times", path, "--lesson", LESSON, succeeds=False)
    assert all(part in said for part in ("ngcy_3", "foxdi_4", "Nobody: fits no student"))
    final = [row for row in rows(instructor.root / "grades.csv") if row["final"] == "yes"]
    assert {row["student"]: row["total"] for row in final} == {"royada_1": "2", "libo_2": "1"}


def late_worksheet(path, *people):
    """Each is `number,name,address`, and then a group for group work. All are 25 hours late."""
    group = ",Group" * (people[0].count(",") - 2)
    lines = [f"Identifier,Full name,Email address{group},Status,Grade,Maximum Grade,{TIME_HEADING}"]
    late = "Submitted for grading - 25 hours late,,5,2027-02-06 13:00 UTC"
    return save("\n".join(lines + [f"Participant {who},{late}" for who in people]).encode(), path)


def totals(instructor, lesson=LESSON):
    own = [row for row in rows(instructor.root / "grades.csv") if row["lesson"] == lesson]
    return {row["student"]: row["total"] for row in own if row["final"] == "yes"}


@pytest.mark.parametrize("who", ["Li, Bo", "BO@example.org"])
def test_a_members_extension_counts_for_the_group(instructor, tmp_path, who):
    instructor.set_due_date()
    instructor.run("extend", who, "--lesson", LESSON, "--days", 2)
    take_in(instructor, [f"{g}_assignsubmission_file/sums.ipynb" for g in ("Red_7", "Blue_8")])
    people = "1,Ada Roy,ada@example.org,Red", "2,Bo Li,bo@example.org,Red", "3,Cy Ng,,Blue"
    worksheet = late_worksheet(tmp_path / "sheet.csv", *people)
    instructor.run("times", worksheet, "--lesson", LESSON)
    assert "Extensions" not in instructor.grade()
    assert totals(instructor) == {"Red_7": "3", "Blue_8": "1"}
    said = instructor.run("extend", "Ada Roy", "--lesson", LESSON, "--days", 1)
    assert "from Red_7" in said and "longer extension" in said
    assert totals(instructor)["Red_7"] == "3"
    assert "from 3/5 to 2/5" in instructor.run("extend", who, "--lesson", LESSON, "--days", 0)
    assert "from 2/5 to 1/5" in instructor.run("extend", "Red", "--lesson", LESSON, "--days", 0)
    take_in(instructor, ["Red_7_assignsubmission_file/sums.ipynb"], f"{RIGHT}  # again")
    assert "2 left out" in instructor.run("export", worksheet, "-o", tmp_path / "upload.csv")


def test_an_extension_follows_a_namesake_to_their_id_in_the_next_lesson(instructor, tmp_path):
    save(small_lesson("An earlier week, on another subject"), instructor.folder.source("earlier"))
    course("init", instructor.root, "--no-lessons")
    instructor.configure(POINT_A_DAY)
    instructor.set_due_date()

    def hand_in(lesson, *numbers):
        download = tmp_path / f"{lesson}.zip"
        with zipfile.ZipFile(download, "w") as archive:
            for number in numbers:
                name = f"Sam Lee_{number}_assignsubmission_file/{lesson}.ipynb"
                archive.writestr(name, json.dumps(instructor.answered(lesson=lesson)))
        people = (f"{n},Sam Lee,sam{n % 10}@example.org" for n in numbers)
        return instructor.grade(download), late_worksheet(tmp_path / "sheet.csv", *people)

    _, worksheet = hand_in("earlier", 11, 12)
    said = instructor.run("extend", "Sam_Lee_12", "--lesson", LESSON, "--days", 2, succeeds=False)
    assert "e-mail address" in said
    instructor.run("export", worksheet, "-o", tmp_path / "upload.csv")
    said = instructor.run("extend", "Sam_Lee_12", "--lesson", LESSON, "--days", 2)
    assert "No work of theirs" in said
    summary, worksheet = hand_in(LESSON, 21, 22)
    assert "the id that it has here:\n  Sam_Lee_12, sums" in summary
    instructor.run("times", worksheet, "--lesson", LESSON)
    instructor.grade()
    assert totals(instructor) == {"Sam_Lee_21": "1", "Sam_Lee_22": "3"}


def test_a_worksheet_from_before_a_new_attempt_says_nothing_of_it(instructor, tmp_path):
    names = [f"{who}_assignsubmission_file/sums.ipynb" for who in ("Ada Roy_1", "Cy Ng_3")]
    take_in(instructor, names)
    instructor.set_due_date()
    worksheet, upload = save(WORKSHEET.encode(), tmp_path / "sheet.csv"), tmp_path / "upload.csv"
    instructor.run("times", worksheet, "--lesson", LESSON)
    assert finals(instructor) == ["Ada_Roy_1", "Cy_Ng_3"]
    take_in(instructor, [names[0], "Di Fox_4_assignsubmission_file/sums.ipynb"], f"{RIGHT}  # new")
    save(
        WORKSHEET.replace("Friday, 5 February 2027, 5:00 AM", "2027-02-05 05:00").encode(),
        worksheet,
    )
    instructor.run("export", worksheet, "-o", upload)
    assert finals(instructor) == ["Cy_Ng_3"]
    newer = WORKSHEET.replace("No submission", "Submitted").replace("5:00 AM", "6:00 AM")
    instructor.run("times", save(newer.encode(), worksheet), "--lesson", LESSON)
    assert finals(instructor) == ["Ada_Roy_1", "Cy_Ng_3", "Di_Fox_4"]


@pytest.mark.parametrize("is_first", [True, False])
def test_a_worksheet_may_show_an_attempt_before_it_is_taken_in(instructor, tmp_path, is_first):
    names, worksheet = ["Ada Roy_1_assignsubmission_file/sums.ipynb"], tmp_path / "sheet.csv"
    take_in(instructor, names)
    instructor.set_due_date()
    for text in [WORKSHEET, WORKSHEET.replace("5:00 AM", "6:00 AM")][is_first:]:
        instructor.run("times", save(text.encode(), worksheet), "--lesson", LESSON)
    take_in(instructor, names, f"{RIGHT}  # new")
    if is_first:  # nothing tells it from a worksheet of the earlier attempt
        assert "Not final" in instructor.run("times", worksheet, "--lesson", LESSON)
        table = save(b"Student,Time\nAda Roy,2027-02-05 06:00 UTC", tmp_path / "own.csv")
        instructor.run("times", table, "--lesson", LESSON)
        instructor.grade()
    instructor.run("times", worksheet, "--lesson", LESSON)
    assert totals(instructor) == {"Ada_Roy_1": "3"}


def test_a_later_worksheets_extension_counts_whoever_gave_the_time(instructor, tmp_path):
    take_in(instructor, [f"{who}_assignsubmission_file/sums.ipynb" for who in ("Al_1", "Bo_2")])
    instructor.set_due_date()
    worksheet = late_worksheet(tmp_path / "sheet.csv", "1,Al,", "2,Bo,")
    table = save(b"Student,Time\nBo,2027-02-05 13:00 UTC", tmp_path / "own.csv")
    for file in worksheet, table:
        instructor.run("times", file, "--lesson", LESSON)
    instructor.run("times", worksheet, "--lesson", LESSON)
    assert totals(instructor) == {"Al_1": "1", "Bo_2": "2"}
    save(worksheet.read_bytes().replace(b"25 hours late", b"Extension granted"), worksheet)
    upload = tmp_path / "upload.csv"
    instructor.run("export", worksheet, "-o", upload)
    assert [row["Grade"] for row in rows(upload)] == ["3.00", "3.00"]
    assert totals(instructor) == {"Al_1": "3", "Bo_2": "3"}
