"""An instructor's round with each LMS, through the real commands. The names are invented."""

import json

from tests.grading.making import SUMMED_GRADIENT, grade, rows, run, save, solved
from tests.intake.making import GRADIENT, NOTEBOOK, PDF, blank, work, zipped


def wrong():
    return json.dumps(solved(GRADIENT, gradient=SUMMED_GRADIENT)).encode()


def graded(classroom, files):
    return grade(classroom, save(zipped(files), classroom.parent / "download.zip"))


def shares(grades):
    return {
        student: float(row["total"]) / float(row["auto_max"]) if row["total"] else row["status"]
        for student, row in grades.items()
    }


def exported(classroom, roster, **options):
    source, filled = (
        save(roster.encode(), classroom.parent / "in.csv"),
        classroom.parent / "out.csv",
    )
    arguments = [source, "--lesson", "2", "--class-dir", classroom, "-o", filled]
    return run("course", "export", *arguments, **options), filled


def test_canvas(classroom):
    files = {
        f"doejane_LATE_4021_88213_{GRADIENT}-1.ipynb": work(),
        f"doejane_4022_88214_{NOTEBOOK}": wrong(),
        "roerick_4023_88215_answers.pdf": PDF,
        f"libo_4024_88216_{NOTEBOOK}": blank(),
    }
    grades = graded(classroom, files)
    found = shares(grades)
    partial = found.pop("doejane_4022")
    assert found == {"doejane_4021": 1, "libo_4024": 0, "roerick_4023": "not_graded"}
    assert 0 < partial < 1 and "PDF" in grades["roerick_4023"]["note"]
    summary = (classroom / "summary.txt").read_text(encoding="utf-8")
    assert all(name in summary for name in files) and "Late:\n  doejane_4021" in summary
    assert grade(classroom) == grades

    roster = (
        "\ufeffStudent;ID;SIS Login ID;Section;Lab 2 (123)\r\n    Points Possible;;;;20,00\r\n"
        "Doe, Jane;4021;jd1;A;{}\r\nDoe, Jane;4022;jd2;A;{}\r\n"
        "Roe, Rick;4023;rr;A;\r\nLi, Bo;4024;bl;A;EX\r\n"
    )
    printed, filled = exported(classroom, roster.format("", ""))
    expected = roster.format("20,00", f"{20 * partial:.2f}".replace(".", ","))
    assert filled.read_bytes() == expected.encode()
    assert "not graded (1):\n  Roe, Rick (4023)" in printed


def test_moodle(classroom):
    files = {
        f"Jane Doe_771_assignsubmission_file_/{NOTEBOOK}": work(),
        "Jane Doe_772_assignsubmission_file_/work.zip": zipped({"mine.ipynb": blank()}),
    }
    roster = "Identifier,Full name,Status,Grade,Maximum Grade\n" + "".join(
        f"Participant {number},Jane Doe,,,100.00\n" for number in (772, 771, 773)
    )
    printed, filled = exported(classroom, roster, succeeds=False)
    assert "Nothing has been graded" in printed and not filled.exists()
    grades = graded(classroom, files)
    assert shares(grades) == {"Jane_Doe_771": 1, "Jane_Doe_772": 0}
    assert [row["status"] for row in grades.values()] == ["graded", "repaired"]
    assert [row["Grade"] for row in rows(exported(classroom, roster)[1])] == ["0.00", "100.00", ""]


def test_blackboard(classroom):
    attempt = "Lab 2_{}_attempt_2027-02-0{}-11-49-03{}".format
    files = {
        attempt("jdoe", 4, f"_{NOTEBOOK}"): wrong(),
        attempt("jdoe", 5, f"_{NOTEBOOK}"): work(),
        attempt("jdoe", 5, ".txt"): b"Name: Jane Doe (jdoe)\n",
        attempt("rroe", 5, f"_{NOTEBOOK}"): work(),
    }
    assert shares(graded(classroom, files)) == {"jdoe": 1, "rroe": 1}
    files[attempt("rroe", 6, f"_{NOTEBOOK}")] = work()[:900]
    assert shares(graded(classroom, files)) == {"jdoe": 1, "rroe": "not_graded"}


def test_brightspace(classroom):
    files = {
        f"5512-9034 - Jane Doe - Feb 5, 2027 1130 AM - {NOTEBOOK}": blank(),
        f"5512-9034 - Jane Doe - Feb 5, 2027 115 PM - {NOTEBOOK}": work(),
        f"5513-9034 - Jane Doe - 5 February, 2027 900 AM/{NOTEBOOK}": blank(),
        "index.html": b"<html>",
    }
    assert shares(graded(classroom, files)) == {"Jane_Doe_5512": 1, "Jane_Doe_5513": 0}
