import unicodedata
from datetime import datetime

import pytest

from tests.intake.making import (
    GRADIENT,
    NOTEBOOK,
    ONE_HOT,
    PDF,
    TRAINING,
    blank,
    snapshot,
    work,
    zipped,
)


def moodle(name, number, file=NOTEBOOK):
    return f"{name}_{number}_assignsubmission_file_/{file}"


def blackboard(user, day, ending=f"_{NOTEBOOK}", title="Lab 2"):
    return f"{title}_{user}_attempt_2027-02-0{day}-11-49-03{ending}"


def brightspace(when, name="Jane Doe", ending=f" - {NOTEBOOK}"):
    return f"5512-9034 - {name} - {when}{ending}"


@pytest.fixture(autouse=True)
def in_utc(monkeypatch):
    monkeypatch.setenv("TZ", "Etc/UTC")


SENDERS = {
    "doejane_LATE_4021_88213_02_gradient-1.ipynb": ("doejane_4021", "canvas:4021"),
    "anon_4021_88213_02_gradient.ipynb": ("student_4021", "canvas:4021"),
    "LATE_anon_aB3xZ_88213_02_gradient.ipynb": ("anon_aB3xZ", "canvas:anon_aB3xZ"),
    "anon_12345_88213_02_gradient.ipynb": ("anon_12345", "canvas:anon_12345"),
    "Default group_assignsubmission_file/02_gradient.ipynb": ("Default_group", "moodle:"),
    "5512-9034 - Doe Jane 101234567- Feb 5, 2027 115 PM - 02_gradient.ipynb": (
        "Doe_Jane_5512",
        "brightspace:5512",
    ),
    "user_1_4021_88213_02_gradient.ipynb": ("user_1_4021", "canvas:4021"),
    "mu\u0308ller_4021_88213_02_gradient.ipynb": ("müller_4021", "canvas:4021"),
    moodle("Jane Doe", 771): ("Jane_Doe_771", "moodle:771"),
    moodle(". Sukma", 771): ("Sukma_771", "moodle:771"),
    "Jane Doe_771_assignsubmission_file/02_gradient.ipynb": ("Jane_Doe_771", "moodle:771"),
    "Jane Doe_771_assignsubmission_file_02_gradient.ipynb": ("Jane_Doe_771", "moodle:771"),
    blackboard("jdoe", 5): ("jdoe", "blackboard:jdoe"),
    blackboard("jdoe", 5, title="02_gradient"): ("jdoe", "blackboard:jdoe"),
    brightspace("Feb 5, 2027 115 PM"): ("Jane_Doe_5512", "brightspace:5512"),
    brightspace("Feb 5, 2027 115 PM", "Jane Doe - Roe", f"/{NOTEBOOK}"): (
        "Jane_Doe_Roe_5512",
        "brightspace:5512",
    ),
}


@pytest.mark.parametrize("name", SENDERS)
@pytest.mark.parametrize(("wrapper", "as_zip"), [("", True), ("Lab 2/", True), ("a/b/", False)])
def test_each_lms_is_recognised(desk, name, wrapper, as_zip):
    files = {wrapper + name: work(), f"__MACOSX/{wrapper}._{name}": b"\0", ".DS_Store": b"\0"}
    (submission,) = desk.take(files | {f"{wrapper}index.html": b"<html>"}, as_zip).values()
    ((student, origin),) = desk.origins().items()
    assert (student, origin.lms_id) == SENDERS[name]
    assert submission.path.read_bytes() == work()
    assert (origin.late, submission.repairs) == ("LATE" in name, ())
    assert len(desk.reports) == 4 and not desk.flagged


def test_canvas_numbers_in_names_and_files(desk):
    names = ["a_11_88211_x", "b_2027_12_88212_x", "c_13_88213_20270205_x", "d_7_LATE_14_88214_2_x"]
    found = desk.take({f"{name}.ipynb": work() for name in names} | {"e_15_text.html": b"<p>Hi"})
    assert [o.lms_id for o in desk.origins().values()] == [f"canvas:{n}" for n in range(11, 16)]
    assert "HTML" in found["e_15"].problem


@pytest.mark.parametrize(
    ("when", "expected"),
    [
        ("Feb 5, 2027 115 PM", (13, 15)),
        ("Feb 5, 2027 1205 AM", (0, 5)),
        ("February 5, 2027 1205\u202fPM", (12, 5)),
        ("5 February, 2027 115 PM", (13, 15)),
        ("05 Feb 2027 1315", (13, 15)),
        ("2027-02-05 1_15 p.m.", (13, 15)),
    ],
)
def test_brightspace_times(desk, when, expected):
    (submission,) = desk.take({brightspace(when): work()}).values()
    assert submission.timestamp == datetime(2027, 2, 5, *expected)


@pytest.mark.parametrize("when", ["05-02-2027 1315", "5 févr. 2027 1315"])
def test_an_unclear_date_is_not_guessed(desk, when):
    (submission,) = desk.take({brightspace(when): work()}).values()
    assert submission.path and submission.timestamp is None
    assert "isn't clear" in submission.remarks[0] and desk.flagged


def test_times_are_local_and_stored_as_nbgrader_reads_them(desk, monkeypatch):
    from nbgrader.utils import parse_utc

    monkeypatch.setenv("TZ", "America/New_York")
    submission = desk.take({blackboard("jdoe", 5): work()})["jdoe"]
    stored = submission.path.with_name("timestamp.txt").read_text(encoding="utf-8")
    assert submission.timestamp == parse_utc(stored) == datetime(2027, 2, 5, 16, 49, 3)


def test_blackboard_user_names_with_underscores(desk):
    desk.take({blackboard("j_doe", 5): work("j"), blackboard("m_doe", 5): work("m")})
    receipt = b"Name: Jane Doe (j_doe)\nAssignment: Lab 2\n"
    desk.take({blackboard("j_doe", 6): work("new"), blackboard("j_doe", 6, ".txt"): receipt})
    assert desk.contents() == {"j_doe": work("new"), "m_doe": work("m")}
    assert desk.origins()["j_doe"].name == "Jane Doe"


def test_the_last_attempt_counts_even_if_it_is_broken(desk):
    files = {blackboard(user, 5): work("old") for user in ("ann", "bob", "cy", "di", "ed")}
    files |= {
        blackboard("ann", 6): work("new"),
        blackboard("bob", 6): work()[:500],
        blackboard("cy", 6, "_report.pdf"): PDF,
        blackboard("di", 6, ".txt"): b"Name: Di (di)",
        blackboard("ed", 5, "_report.pdf"): PDF,
    }
    found = desk.take(files)
    assert list(desk.contents().values()) == [work("new"), None, None, None, work("old")]
    assert found["ann"].remarks == ("the last of 2 attempts counts",)
    assert "cut off" in found["bob"].problem and "no notebook" in found["di"].problem
    assert desk.reports.keys() == files.keys()
    assert blackboard("ed", 5, "_report.pdf") not in desk.flagged


@pytest.mark.parametrize(
    ("old", "new"),
    [(blackboard("jdoe", 5), blackboard("jdoe", 6)), ("a_1_80_x.ipynb", "a_1_90_x.ipynb")],
)
def test_an_older_download_does_not_replace_a_later_attempt(desk, old, new):
    desk.take({new: work("new")})
    desk.take({old: work("old")})
    assert list(desk.contents().values()) == [work("new")] and desk.flagged == {old}


def test_a_broken_upload_replaces_a_good_one_and_both_are_kept(desk):
    desk.take({moodle("Jane Doe", 771): work()})
    (submission,) = desk.take({moodle("Jane Doe", 771, "answers.pdf"): PDF}).values()
    assert submission.path is None and "a PDF" in submission.problem
    assert {work(), PDF} <= set(snapshot(desk.folder.root).values())


def test_namesakes_stay_apart_across_downloads(desk):
    desk.take({moodle("Jane Doe", 771): work("first")})
    desk.take({moodle("Jane Doe", 772): work("second")})
    assert desk.contents() == {"Jane_Doe_771": work("first"), "Jane_Doe_772": work("second")}
    desk.take({moodle("Jane Doe", 905): work(lesson=TRAINING)})
    assert list(desk.found(TRAINING)) == ["Jane_Doe_905"]


def test_a_student_keeps_one_id(desk):
    desk.take({moodle("José Roe", 771): work(), moodle("Bo Li", 772): work()})
    decomposed, later = unicodedata.normalize("NFD", "José Roe"), work(lesson=TRAINING)
    desk.take({moodle(decomposed, 772): later, moodle("Bo Li", 771): later})
    ids = {id: origin.lms_id for id, origin in desk.origins(TRAINING).items()}
    assert ids == {"José_Roe_771": "moodle:772", "Bo_Li_772": "moodle:771"}
    desk.take({"maiden_4021_1_x.ipynb": work()})
    desk.take({"married_4021_2_x.ipynb": later})
    assert "maiden_4021" in desk.found(TRAINING)


def test_a_whole_folder_handed_in_leaves_other_lessons_alone(desk):
    first = work("on time", ONE_HOT)
    desk.take({moodle("Ann", 1): first, moodle("Bob", 2): first})

    def folder(earlier):
        return zipped({"a.ipynb": earlier, NOTEBOOK: work(), "c.ipynb": blank(TRAINING)})

    changed = work("changed later", ONE_HOT)
    desk.take(
        {moodle("Ann", 3, "w.zip"): folder(first), moodle("Bob", 4, "w.zip"): folder(changed)}
    )
    assert desk.contents(ONE_HOT) == {"Ann_1": first, "Bob_2": first}
    assert [s.lms_id for s in desk.origins(ONE_HOT).values()] == ["moodle:1", "moodle:2"]
    assert desk.contents(GRADIENT) == {"Ann_1": work(), "Bob_2": work()}
    assert not desk.found(TRAINING)
    assert desk.flagged == {moodle("Bob", 4, "w.zip/a.ipynb")}


def test_the_wrong_lessons_notebook_is_graded_as_what_it_is_and_flagged(desk):
    wrong = f"c_3_13_{NOTEBOOK}"
    desk.take({"a_1_11_x.ipynb": work(), "b_2_12_x.ipynb": work(), wrong: work(lesson=ONE_HOT)})
    assert list(desk.found(ONE_HOT)) == ["c_3"] and desk.flagged == {wrong}
    assert f"the notebook of {ONE_HOT}" in desk.found()["c_3"].problem
    desk.take(
        {"a_1_21_x.ipynb": work(lesson=ONE_HOT), "b_2_12_x.ipynb": work(), "c_3_23_x": work()}
    )
    assert desk.contents() == {"a_1": None, "b_2": work(), "c_3": work()}


def test_a_notebook_added_to_an_unzipped_download(desk):
    files = {"lab/a_1_11_x.ipynb": work(), "lab/carol.ipynb": work(), "lab/rubric.pdf": PDF}
    assert list(desk.take(files, as_zip=False)) == ["a_1", "carol"]
    assert desk.flagged == {"lab/rubric.pdf", "lab/carol.ipynb"}


@pytest.mark.parametrize("as_zip", [True, False])
def test_a_folder_of_downloads(desk, as_zip):
    def download(lesson, first):
        notebook = work(lesson=lesson)
        return zipped({moodle("Ann", first): notebook, moodle("Bob", first + 1): notebook})

    desk.take({"lab2.zip": download(GRADIENT, 1), "lab3.zip": download(TRAINING, 3)}, as_zip)
    assert list(desk.found(GRADIENT)) == list(desk.found(TRAINING)) == ["Ann_1", "Bob_2"]
    assert f"lab3.zip/{moodle('Bob', 4)}" in desk.reports


def test_two_downloads_of_one_assignment_compete(desk):
    def download(mark):
        return zipped({moodle("Ann", 1): work(mark), moodle("Bob", 2): work()})

    assert list(desk.take({"a.zip": download("a"), "b.zip": download("b")})) == ["Ann_1", "Bob_2"]
    assert desk.flagged == {f"a.zip/{moodle('Ann', 1)}"}


@pytest.mark.parametrize(
    ("blind", "revealed", "next_week"),
    [
        (moodle("Participant", 771), moodle("Jane Doe", 771), moodle("Jane Doe", 905)),
        ("anon_aB3xZ_88213_x.ipynb", "doejane_4021_88213_x.ipynb", "doejane_4021_99001_x.ipynb"),
    ],
)
def test_revealed_names_go_to_the_work_that_was_marked_blind(desk, blind, revealed, next_week):
    desk.take({revealed.replace("771", "3").replace("88213", "7001"): work(lesson=ONE_HOT)})
    (before,) = desk.take({blind: work()}).values()
    (after,) = desk.take({revealed: work()}).values()
    (named,) = desk.origins().values()
    assert after.student.id == before.student.id and "jane" in named.name.lower()
    assert named.lms_id in ("moodle:771", "canvas:4021")
    desk.take({blind: work()})
    assert [origin.lms_id for origin in desk.origins().values()] == [named.lms_id]
    desk.take({next_week: work(lesson=TRAINING)})
    assert list(desk.found(TRAINING)) == list(desk.found(ONE_HOT))


def test_blind_marking_in_another_language(desk):
    desk.take({moodle("Teilnehmer:in", number): work(number) for number in (1, 2)})
    desk.take({moodle("Ann Abel", 1): work(1), moodle("Bo Li", 2): work(2)})
    assert [origin.name for origin in desk.origins().values()] == ["Ann Abel", "Bo Li"]


def test_a_groups_number_is_not_a_participants(desk):
    desk.take({moodle("Jane Doe", 3): work("alone")})
    desk.take({moodle("Team Red", 3): work("together")})
    assert desk.contents() == {"Jane_Doe_3": work("alone"), "Team_Red_3": work("together")}
