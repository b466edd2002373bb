import os
import re

import pytest

from autograder.class_folder import ClassFolder
from autograder.errors import CourseError
from autograder.grading.intake import storing
from autograder.grading.intake.opening import check_source
from tests.grading.making import save
from tests.intake.making import (
    NOTEBOOK,
    ONE_HOT,
    PDF,
    TRAINING,
    blank,
    lay_out,
    snapshot,
    work,
    zipped,
)


@pytest.mark.parametrize(
    ("name", "repair"),
    [
        (NOTEBOOK, None),
        (f"week 2/final/{NOTEBOOK}", None),
        ("lesson (1).ipynb", "renamed"),
        (f"{NOTEBOOK}.json", "renamed"),
        (f"{ONE_HOT}.ipynb", "renamed"),
        ("hw_2027_12_final", "renamed"),
        ("work.zip", "unpacked from work.zip"),
    ],
)
def test_a_file_is_matched_by_content_and_copied_whole(desk, name, repair):
    notebook = b"\xef\xbb\xbf" + work()
    content = zipped({f"x/{NOTEBOOK}": notebook}) if name.endswith(".zip") else notebook
    found = desk.take({f"Ann O'Neil [2]/{name}": content, f"bob/{name}": content}, as_zip=False)
    assert desk.contents("*") == {"Ann O'Neil [2]": notebook, "bob": notebook}
    assert found["bob"].path == desk.folder.submitted / "bob" / "02_gradient" / NOTEBOOK
    assert [repair in text for text in found["bob"].repairs] == [True] * bool(repair)


@pytest.mark.parametrize(
    ("names", "as_zip"),
    [
        (["ann.ipynb", f"bob_{NOTEBOOK}"], False),
        (["class/ann.ipynb", "class/02_gradient_bob.ipynb"], True),
        ([f"class/ann/{NOTEBOOK}", f"class/bob/{NOTEBOOK}"], True),
        ([f"submitted/ann/{NOTEBOOK}", f"submitted/bob/02_gradient/{NOTEBOOK}"], False),
        (["02_gradient/ann/x.ipynb", "02_gradient/bob.ipynb"], False),
        ([f"class/ann/{NOTEBOOK}", f"class/bob/{NOTEBOOK}"], False),
        (["class/ann/mine.ipynb", "class/bob/week 2/hw.ipynb"], False),
        (["spring/02_gradient/ann/x.ipynb", "spring/02_gradient/bob/y.ipynb"], False),
        ([f"ann\\{NOTEBOOK}", f"./bob/{NOTEBOOK}"], True),
    ],
)
def test_layouts(desk, names, as_zip):
    clutter = {"class/.ipynb_checkpoints/x.ipynb": work()} if names[0].startswith("class") else {}
    desk.take({name: work(name) for name in names} | clutter, as_zip)
    assert desk.contents() == {"ann": work(names[0]), "bob": work(names[1])}


@pytest.mark.parametrize("inside", ["my-work", "multiclass-course/my-work", "Homework 2"])
def test_a_zip_of_one_students_folder_is_named_after_the_zip(desk, inside):
    for name in "ann", "bob":
        desk.take_path(
            save(zipped({f"{inside}/{NOTEBOOK}": work(name)}), desk.scratch / f"{name}.zip")
        )
    assert desk.contents() == {"ann": work("ann"), "bob": work("bob")}


def test_untouched_lessons_beside_work_are_not_attempts(desk):
    desk.take({f"ann/{NOTEBOOK}": work()})
    others = {f"ann/{NOTEBOOK}": blank(), f"ann/{ONE_HOT}.ipynb": blank(ONE_HOT)}
    desk.take({f"ann/{TRAINING}.ipynb": work(lesson=TRAINING), "bob/x.ipynb": work(), **others})
    assert desk.contents()["ann"] == work() and not desk.found(ONE_HOT)
    assert others.keys() <= desk.reports.keys()


@pytest.mark.parametrize("letters", ["V008", "ps8", "hw", "Lab "])
@pytest.mark.parametrize("as_zip", [True, False])
def test_ids_that_start_like_a_label_are_students(desk, letters, as_zip):
    ids = [f"{letters}{number}" for number in (12, 98)]
    assert list(desk.take({f"{id}/{NOTEBOOK}": work(id) for id in ids}, as_zip)) == ids


def test_a_correction_finds_the_lms_id_of_someone_who_first_came_by_mail(desk):
    mail = desk.scratch / "mail" / "Eve Stone.ipynb"
    desk.take_path(save(work(lesson=ONE_HOT), mail))
    desk.take({"stoneeve_27_81_x.ipynb": work("old")})
    desk.take_path(save(work("new"), mail))
    assert desk.contents() == {"stoneeve_27": work("new")}


def test_the_handout_sent_by_mistake_replaces_nothing(desk):
    desk.take({f"bob/{NOTEBOOK}": work()})
    handout = zipped({NOTEBOOK: blank(), f"{TRAINING}.ipynb": blank(TRAINING)})
    desk.take({"bob/x.zip": handout, "ann/x.ipynb": work(lesson=TRAINING)})
    assert desk.contents() == {"bob": work()}
    assert desk.found(TRAINING)["bob"].is_untouched


def test_a_correction_replaces_work_that_also_came_by_mail(desk):
    for name in "Eva Berg (1)", "Eva Berg corrected":
        desk.take_path(save(work(name), desk.scratch / "mail" / f"{name}.ipynb"))
    assert desk.contents() == {"Eva Berg (1)": work("Eva Berg corrected")} and desk.flagged
    desk.take({f"{name}.ipynb": work(name) for name in ("Bo Li", "Bo Li (1)")}, as_zip=False)
    assert len(desk.found()) == 3


def test_a_worked_solution_is_nobodys_work(desk):
    names = f"ann/{NOTEBOOK}", f"ann/worked-solutions/{NOTEBOOK}", f"worked-solutions/{NOTEBOOK}"
    desk.take({name: work(name) for name in names})
    assert desk.contents() == {"ann": work(names[0])} and not desk.flagged


def test_a_lone_students_folders_are_not_a_class(desk):
    lessons = [ONE_HOT, "02_gradient", TRAINING]
    desk.take({f"ann/week {n}/{n}.ipynb": work(lesson=lessons[n]) for n in range(3)}, as_zip=False)
    desk.take_path(save(zipped({f"lab/bob/{NOTEBOOK}": work()}), desk.scratch / "lab.zip"))
    desk.take({f"lab/{id}/{NOTEBOOK}": work() for id in ("cy", "di", "ed")}, as_zip=False)
    desk.take({f"flo/{name}/{NOTEBOOK}": work() for name in ("draft", "final")}, as_zip=False)
    assert list(desk.found()) == ["ann", "bob", "cy", "di", "ed", "flo"]


def test_sections_are_not_students(desk):
    names = ["monday/ann", "monday/bob", "friday/cy", "friday/di"]
    desk.take({f"{name}/{NOTEBOOK}": work(name) for name in names})
    desk.take({f"{id}/{own}/{NOTEBOOK}": work() for id in ("ed", "flo") for own in ("src", "mine")})
    assert list(desk.found()) == ["ann", "bob", "cy", "di", "ed", "flo"]


def test_a_single_notebook(desk):
    desk.take_path(save(work(), desk.scratch / "ann" / NOTEBOOK))
    assert list(desk.take_path(save(work(), desk.scratch / "bob.ipynb"))) == ["ann", "bob"]


def test_nobody_is_passed_over_in_silence(desk):
    files = {
        f"ann/{NOTEBOOK}": work(),
        "ann/report.pdf": PDF,
        f"ann/{TRAINING}.ipynb": b"",
        "bob/report.pdf": PDF,
        f"cy/.ipynb_checkpoints/{NOTEBOOK}": work(),
        "di/": b"",
        "ed/x.zip": zipped({NOTEBOOK: work()})[:200],
        "notes.txt": b"",
    }
    problems = {id: submission.problem for id, submission in desk.take(files).items()}
    assert problems == {
        "ann": "",
        "bob": "report.pdf: the file is a PDF, not a notebook",
        "cy": "no notebook was handed in",
        "di": "the folder is empty",
        "ed": "x.zip: the archive is damaged or cut off",
    }
    assert "empty" in desk.found(TRAINING)["ann"].problem
    assert desk.reports.keys() == {name.rstrip("/") for name in files}
    assert desk.flagged == {"notes.txt"} == {next(iter(desk.reports))}


def test_choosing_among_equals(desk):
    pairs = {"ann": (blank(), work()), "bob": (work(), work("b")), "cy": (blank(), work()[:99])}
    files = {f"{id}/{NOTEBOOK}": first for id, (first, _) in pairs.items()}
    found = desk.take(files | {f"{id}/copy_{NOTEBOOK}": other for id, (_, other) in pairs.items()})
    assert desk.contents() == {"ann": work(), "bob": work(), "cy": None}
    assert found["ann"].remarks == (f"copy_{NOTEBOOK} counts, not {NOTEBOOK}",)
    assert desk.flagged == {f"bob/copy_{NOTEBOOK}"}


def test_ids_from_a_zip_are_safe_everywhere_and_stay_apart(desk):
    names = ["ann", "Ann", "CON", "a:b", "a?b", "dot.", "\x1b[2J", "é" * 300, "é" * 301]
    for batch in (names, names[:1]):
        found = desk.take({f"{name}/{NOTEBOOK}": work(name) for name in batch})
        assert sorted(desk.contents().values()) == sorted(map(work, names))
    assert len({id.casefold() for id in found}) == len(names)
    assert not any(re.search(r"[:?\x1b]|\.$|^CON$|.{100}", id) for id in found)


def test_a_newcomer_whose_name_differs_only_in_case_gets_a_folder_of_their_own(desk):
    desk.take({f"ann/{NOTEBOOK}": work("ann")})
    found = desk.take({f"{name}/{NOTEBOOK}": work(name) for name in ("Ann", "ann")})
    assert len({id.casefold() for id in found}) == len(found) == 2
    assert desk.contents()["ann"] == work("ann")


def test_loose_files_may_name_students_whom_windows_allows_no_folder(desk):
    names = ["con", "Aux", "Al Jr."]
    desk.take({f"{name}_{NOTEBOOK}": work(name) for name in names}, as_zip=False)
    assert sorted(desk.contents().values()) == sorted(map(work, names))


def test_work_that_is_open_in_another_program_stays_whole(desk, monkeypatch):
    def refuse(*_):
        raise PermissionError  # as Windows does for a folder that holds an open file

    desk.take({f"ann/{NOTEBOOK}": work("old"), "ann/table.csv": b"1"})
    before = snapshot(desk.folder.submitted)
    with monkeypatch.context() as patch:
        patch.setattr(os, "rename", refuse)
        desk.take({f"ann/{NOTEBOOK}": work("new")})
    assert snapshot(desk.folder.submitted) == before
    assert desk.flagged and "close it" in desk.reports[f"ann/{NOTEBOOK}"].outcome
    assert desk.take({f"ann/{NOTEBOOK}": work("new")})["ann"].path.read_bytes() == work("new")


def test_taking_in_again_changes_nothing_and_keeps_a_correction(desk):
    source = lay_out(desk.scratch / "in", {"a_1_11_x.ipynb": work(), "b_LATE_2_12_x.ipynb": b"{"})
    handed_in, found = snapshot(source), desk.take_path(source)
    stored, reports = snapshot(desk.folder.root), desk.reports
    assert desk.take_path(source) == found and desk.reports == reports
    for own in (desk.folder.submitted, desk.folder.root, found["a_1"].path):
        assert desk.take_path(own) == found
    assert (snapshot(desk.folder.root), snapshot(source)) == (stored, handed_in)

    save(work("fixed"), desk.folder.submitted / "b_2" / "02_gradient" / NOTEBOOK)
    fixed = desk.take_path(source)["b_2"]
    origin = desk.origins()["b_2"]
    assert (fixed.path.read_bytes(), origin.lms_id, origin.late) == (
        work("fixed"),
        "canvas:2",
        True,
    )


def test_the_source_may_hold_the_class_folder(desk):
    save(work(), desk.scratch / "ann" / NOTEBOOK)
    for _ in range(2):
        assert list(desk.take_path(desk.scratch)) == ["ann"]
        assert list(desk.reports) == [f"ann/{NOTEBOOK}"]


@pytest.mark.skipif(os.name != "posix", reason="it needs POSIX links and named pipes")
def test_links_and_pipes_are_not_opened(desk):
    source = lay_out(desk.scratch / "in", {f"ann/{NOTEBOOK}": work()})
    for student in ("bob", "cy"):
        (source / student).mkdir()
    (source / "bob" / NOTEBOOK).symlink_to(source / "ann" / NOTEBOOK)
    os.mkfifo(source / "cy" / NOTEBOOK)
    (source / "di").symlink_to(desk.folder.root / "source")
    found = desk.take_path(source)
    assert desk.contents() == {"ann": work(), "bob": None, "cy": None, "di": None}
    assert "link" in found["bob"].problem


@pytest.mark.parametrize("survives", range(3))
def test_an_interruption_at_any_step_loses_nothing(desk, monkeypatch, survives):
    name = "Lab_jdoe_attempt_2027-02-0{}-11-49-03_x.ipynb".format
    desk.take({name(5): work("old")})
    steps = iter(range(survives, -1, -1))

    def interrupted(step):
        def run(*arguments):
            if not next(steps):
                raise KeyboardInterrupt
            step(*arguments)

        return run

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(storing, "move_folder", interrupted(storing.move_folder))
        patch.setattr(storing, "write_record", interrupted(storing.write_record))
        desk.take({name(6): work("new")})
    (submission,) = desk.take({name(6): work("new")}).values()
    assert submission.path.read_bytes() == work("new")
    assert desk.origins()["jdoe"].time.roughly == submission.timestamp
    kept = list(snapshot(desk.folder.root).values())
    assert (kept.count(work("old")), kept.count(work("new"))) == (1, 1)


def test_a_missing_empty_or_damaged_source(tmp_path):
    lay_out(tmp_path, {"empty/.DS_Store": b"", "empty.zip": zipped({}), "cut.zip": b"PK\3\4"})
    causes = {"missing": "doesn't exist", "empty": "empty", "empty.zip": "empty", "cut.zip": "cut"}
    for name, cause in causes.items():
        with pytest.raises(CourseError, match=f"{name}.* {cause}"):
            check_source(tmp_path / name, ClassFolder(tmp_path / "class"))
    assert not (tmp_path / "class").exists()
