"""An instructor's round with each LMS, through the real commands. The names are invented."""

import io
import json
import zipfile

import nbformat
import pytest
from click.testing import CliRunner

from autograder.cli import main
from tests.export.importers import canvas_addressee, canvas_cells, moodle_addressee, moodle_grades
from tests.grading.making import SUMMED_GRADIENT, find, grade, save, solved
from tests.intake.making import GRADIENT, NOTEBOOK, PDF, TRAINING, work, zipped

CANVAS = (
    "Student,ID,SIS Login ID,Section,Lab 2 (123),Lab 3 (124),Essay (125)\n"
    "    Points Possible,,,,20,20,5\n"
    '"Doe, Jane",4021,jd1,A,,,1\n"Doe, Jane",4022,jd2,A,,,2\n"Roe, Rick",4023,rr,A,,,3\n'
    '"Li, Bo",4024,bo,A,,,4\n"Sato, Di",4025,di,A,,,5\n'
)


def signed(signature, **answers):
    """A notebook whose feedback can be told from anyone else's."""
    notebook = solved(GRADIENT, **answers)
    cell = find(notebook, "descend")
    cell["source"] = "".join(cell["source"]) + f"\n# signed{signature}"
    return json.dumps(notebook).encode()


def take(classroom, files):
    grade(classroom, save(zipped(files), classroom.parent / "download.zip"))


def course(classroom, *arguments, succeeds=True):
    done = CliRunner().invoke(main, [*map(str, arguments), "--class-dir", str(classroom)])
    assert (done.exit_code == 0) == succeeds, done.output
    return done.output


def exported(classroom, roster, *options):
    source, upload = save(roster.encode(), classroom.parent / "in.csv"), classroom.parent / "up.csv"
    return course(classroom, "export", source, *options, "-o", upload), upload.read_bytes()


def returned(classroom, *options, name="back.zip"):
    printed = course(classroom, "return", "--lesson", 2, "-o", classroom.parent / name, *options)
    return printed, unzipped((classroom.parent / name).read_bytes())


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def signatures(files, addressee=str):
    return {
        addressee(name): text.split(b"# signed")[1][:1].decode() for name, text in files.items()
    }


@pytest.fixture(scope="module")
def canvas_class(new_classroom):
    classroom = new_classroom()
    download = {
        f"doejane_LATE_4021_88213_{GRADIENT}-1.ipynb": signed("A"),
        f"doejane_4022_88214_{NOTEBOOK}": signed("B", gradient=SUMMED_GRADIENT),
        "roerick_4023_88215_answers.pdf": PDF,
        "libo_4024_88216_work.zip": zipped({NOTEBOOK: signed("C")}),
        "di.ipynb": signed("D"),
    }
    later = {"doejane_4021_88300_x.ipynb": work(lesson=TRAINING), "libo_4024_88301_x.pdf": PDF}
    take(classroom, {f"a/{name}": download[name] for name in download})
    take(classroom, later)
    return classroom


def test_a_term_of_canvas_grades(canvas_class):
    printed, upload = exported(canvas_class, CANVAS)
    assert canvas_cells(upload) == {f"Lab {n} (12{n + 1})": {"4021": "20.00"} for n in (2, 3)}
    further = canvas_class.parent / f"up-{GRADIENT}.csv"
    cells = canvas_cells(further.read_bytes())
    assert list(cells) == ["Lab 2 (123)"] and further.name in printed
    assert 0 < float(cells["Lab 2 (123)"].pop("4022")) < 20
    assert cells["Lab 2 (123)"] == {"4024": "20.00", "4025": "20.00"}
    assert "Roe, Rick (4023)" in printed and "Not every grade is in it" in printed
    assert exported(canvas_class, CANVAS, "--lesson", 2, "--lesson", 3)[1] == upload
    assert list(canvas_cells(exported(canvas_class, CANVAS, "--lesson", 2)[1])) == ["Lab 2 (123)"]
    assert not further.exists()


def test_canvas_feedback_opens_as_what_was_uploaded(canvas_class):
    printed, files = returned(canvas_class)
    nbformat.validate(nbformat.reads(files["doejane_4021_88213_feedback.ipynb"].decode(), 4))
    packed = "libo_4024_88216_feedback.zip"
    files[packed] = unzipped(files[packed])["feedback.html"]
    assert signatures(files, canvas_addressee) == {
        ("4021", "88213"): "A",
        ("4022", "88214"): "B",
        ("4024", "88216"): "C",
    }
    others = canvas_class.parent / "back-others.zip"
    assert signatures(unzipped(others.read_bytes())) == {f"di_{GRADIENT}.html": "D"}
    assert "Held back: not graded" in printed and "roerick_4023" in printed
    sent = "--since", canvas_class.parent / "back.zip"
    assert list(returned(canvas_class, *sent, name="again.zip")[1]) == [f"di_{GRADIENT}.html"]


def test_nothing_to_export_or_return(canvas_class, tmp_path):
    roster, output = save(CANVAS.encode(), tmp_path / "in.csv"), tmp_path / "out"
    for command in (["export", roster], ["return"]):
        printed = course(canvas_class, *command, "--lesson", 1, "-o", output, succeeds=False)
        assert "Nothing has been graded in 01_one_hot" in printed and not output.exists()
    excused = save(CANVAS.replace("A,,", "A,EX,").encode(), tmp_path / "excused.csv")
    printed = course(canvas_class, "export", excused, "--lesson", 2, "-o", output, succeeds=False)
    assert "still EX" in printed and not output.exists()
    course(canvas_class, "export", excused, "-o", output)
    assert canvas_cells(output.read_bytes()) == {"Lab 3 (124)": {"4021": "20.00"}}
    assert "another name" in course(canvas_class, "export", roster, "-o", roster, succeeds=False)


def test_moodle_groups_and_work_that_is_not_graded_yet(classroom):
    files = {
        f"Team Red_1_assignsubmission_file/{NOTEBOOK}": signed("A"),
        f"2_4_assignsubmission_file/{NOTEBOOK}": signed("B"),
        f"Green_3_assignsubmission_file/{NOTEBOOK}": signed("D"),
        f"Default group_assignsubmission_file/{NOTEBOOK}": signed("C"),
    }
    take(classroom, files)
    roster = "Identifier,Full name,Status,Group,Grade,Maximum Grade\n" + "".join(
        f"Participant {number},Student {number},,{group},,20.00\n"
        for number, group in enumerate(
            ["Team Red", "Team Red", "Blue", "2", "Default group", "Green"], 1
        )
    )
    assert moodle_grades(exported(classroom, roster)[1]) == dict.fromkeys("12456", 20)
    # Green's number is that of a student in Blue, whom some versions of Moodle would pick.
    printed, back = returned(classroom)
    assert signatures(back, moodle_addressee) == {"1": "A", "4": "B"} and "Green_3" in printed
    others = unzipped((classroom.parent / "back-others.zip").read_bytes())
    assert sorted(signatures(others).values()) == ["C", "D"]

    save(signed("X"), classroom / "submitted" / "Team_Red_1" / GRADIENT / NOTEBOOK)
    printed, upload = exported(classroom, roster)
    assert list(moodle_grades(upload)) == ["4", "5", "6"] and "`course grade`" in printed
    assert signatures(returned(classroom)[1], moodle_addressee) == {"4": "B"}


def test_brightspace_work_that_format_1_took_in(classroom):
    jane, rick = (
        "5512-9034 - Jane Doe - Feb 5, 2027 115 PM",
        "5513-9034 - Roe Rick 10123- Feb 5, 2027 900 AM",
    )
    files = {f"{jane} - {NOTEBOOK}": signed("A"), f"{rick}/{NOTEBOOK}": signed("B")}
    take(classroom, files)
    path = classroom / "intake" / "Jane_Doe_5512" / f"{GRADIENT}.json"
    record = json.loads(path.read_bytes())
    old = {
        key: record["origin"][key] for key in ("name", "lms_id", "late", "time", "serial", "stray")
    }
    old |= {"version": 1, "seal": record["checksum"], "time": old["time"][0]}
    old |= record["findings"][GRADIENT]
    path.write_text(json.dumps(old), encoding="utf-8")
    printed, back = returned(classroom)
    assert signatures(back) == {f"{rick}/feedback.html": "B"} and "download again" in printed
    take(classroom, files)
    expected = {f"{jane}/feedback.html": "A", f"{rick}/feedback.html": "B"}
    assert signatures(returned(classroom)[1]) == expected


def test_blackboard(classroom):
    attempt = "Lab 2_{}_attempt_2027-02-0{}-11-49-03{}".format
    files = {
        attempt("jdoe", 4, f"_{NOTEBOOK}"): signed("X", gradient=SUMMED_GRADIENT),
        attempt("jdoe", 5, f"_{NOTEBOOK}"): signed("A", descend="from helpers import descend"),
        attempt("jdoe", 5, "_helpers.py"): b"def descend(W, g, rate):\n    return W - rate * g\n",
        attempt("jdoe", 5, ".txt"): b"Name: Jane Doe (jdoe)\n",
    }
    take(classroom, files)
    roster = "Username,Lab 2 [Total Pts: 100 Score] |409\njdoe,Needs Grading\n"
    assert exported(classroom, roster)[1].decode() == roster.replace("Needs Grading", "100.00")
    assert signatures(returned(classroom)[1]) == {f"jdoe_{GRADIENT}.html": "A"}
