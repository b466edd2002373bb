"""Downloads, corrections and resubmissions, one after another."""

import json
import shutil
from dataclasses import replace
from datetime import datetime

import pytest

from autograder.grading.intake.intake_records import checksum, files_in, read_record, record_path
from tests.intake.making import GRADIENT, NOTEBOOK, lay_out, snapshot, work

DOWNLOADS = {
    "ann_1": "ann_1_81_x.ipynb",
    "Ann_7": "Ann_7_assignsubmission_file/x.ipynb",
    "jdoe": "Lab 2_jdoe_attempt_2027-02-05-11-49-03_x.ipynb",
    "Ann_5": "5-9 - Ann - Feb 5, 2027 115 PM - x.ipynb",
    "ann": "ann/x.ipynb",
}


@pytest.mark.parametrize("student", DOWNLOADS)
def test_the_same_download_does_not_undo_a_correction(desk, student):
    download = {DOWNLOADS[student]: work("old")}
    first = desk.take(download)[student]
    origin = desk.origins()[student]
    for correction in ("first", "second"):
        desk.take({f"{student}.ipynb": work(correction)}, as_zip=False)
        found = desk.take(download)[student]
        assert desk.contents() == {student: work(correction)}
        assert found.timestamp == first.timestamp
        dates = {"saved": origin.saved, "downloads": origin.downloads}  # of a ZIP made anew
        assert replace(desk.origins()[student], **dates) == origin
        assert desk.origins()[student].downloads[:1] == origin.downloads
        assert desk.flagged == download.keys()


BO_LI = {
    "libo_11": {"libo_11_81_x.ipynb": work("old")},
    "Bo_Li_7": {"Bo Li_7_assignsubmission_file/x.ipynb": work("old")},
    "Lí_Bo_5": {"5-9 - Lí Bo - Feb 5, 2027 115 PM - x.ipynb": work("old")},
    "bli": {
        "Lab 2_bli_attempt_2027-02-05-11-49-03_x.ipynb": work("old"),
        "Lab 2_bli_attempt_2027-02-05-11-49-03.txt": b"Name: Bo Li (bli)",
    },
}


@pytest.mark.parametrize("student", BO_LI)
def test_a_correction_may_be_named_after_the_student(desk, student):
    desk.take(BO_LI[student])
    names = "Bo Li.ipynb", f"li_bo_{GRADIENT} (1).ipynb", "Bo Li - lab 2 corrected/x.ipynb"
    for name in (*names, f"{student.upper()} v2.ipynb"):
        desk.take({name: work(name)}, as_zip=False)
        assert desk.contents() == {student: work(name)} and desk.flagged == {name}
    desk.take({"Bo Lin.ipynb": work(), "Bo Li 2.ipynb": work(), "bli2.ipynb": work()})
    assert len(desk.found()) == 4


@pytest.mark.parametrize("name", ["Bo Li.ipynb", "libo_11.ipynb"])
def test_a_correction_put_into_the_download(desk, name):
    for _ in range(2):
        desk.take(BO_LI["libo_11"] | {"ng_12_82_x.ipynb": work(), name: work("new")})
        assert desk.contents() == {"libo_11": work("new"), "ng_12": work()}


def test_a_correction_that_fits_namesakes_replaces_nothing(desk):
    desk.take(BO_LI["libo_11"] | {"libo_12_82_x.ipynb": work()})
    desk.take({"Bo Li.ipynb": work("new")})
    assert desk.contents() == {"libo_11": work("old"), "libo_12": work()}
    assert "libo_11 or libo_12" in desk.reports["Bo Li.ipynb"].outcome and desk.flagged


def test_a_new_attempt_replaces_a_correction_and_says_so(desk):
    desk.take({"ann_1_81_x.ipynb": work("first")})
    desk.take({"ann_1.ipynb": work("e-mailed")})
    desk.take({"ann_1_70_x.ipynb": work("older")})
    assert desk.contents() == {"ann_1": work("e-mailed")}
    desk.take({"ann_1_90_x.ipynb": work("newer")})
    assert desk.contents() == {"ann_1": work("newer")}
    assert "corrected" in desk.reports["ann_1_90_x.ipynb"].outcome and desk.flagged


def test_a_folder_that_is_edited_back_and_forth(desk):
    for mark in "aba":
        desk.take_path(lay_out(desk.scratch / "in", {"ann/x.ipynb": work(mark)}))
        assert desk.contents() == {"ann": work(mark)}


def test_deleting_the_folder_lets_an_old_download_back_in(desk):
    desk.take({"ann_1_81_x.ipynb": work("old")})
    desk.take({"ann_1.ipynb": work("e-mailed")})
    shutil.rmtree(desk.folder.submitted / "ann_1" / GRADIENT)
    desk.take({"ann_1_81_x.ipynb": work("old")})
    assert desk.contents() == {"ann_1": work("old")}


@pytest.mark.parametrize("collected", ["in place", "copied"])
def test_a_replacement_keeps_the_exchanges_secret_and_its_time(desk, collected):
    files = {
        NOTEBOOK: work("old"),
        "helpers.py": b"x = 1",
        "timestamp.txt": b"2027-02-05 10:00:00.000000 UTC",
        "submission_secret.txt": b"abc",
    }
    root = desk.folder.submitted if collected == "in place" else desk.scratch / "in"
    lay_out(root / "ann" / GRADIENT, files)
    assert desk.take_path(root)["ann"].timestamp == datetime(2027, 2, 5, 10)
    assert desk.take({"ann.ipynb": work("new")})["ann"].timestamp == datetime(2027, 2, 5, 10)
    assert "keeps that of the work" in desk.reports["ann.ipynb"].outcome and desk.flagged
    assert desk.beside("ann").keys() == files.keys() - {NOTEBOOK}


def test_a_time_given_by_hand_stays(desk):
    download = {"ann_LATE_1_81_x.ipynb": work()}
    desk.take(download)
    lay_out(desk.folder.submitted / "ann_1" / GRADIENT, {"timestamp.txt": b"2027-02-05 10:00"})
    for more in ({}, {"ann_LATE_1_82_helpers.py": b"x = 1"}):
        assert desk.take(download | more)["ann_1"].timestamp == datetime(2027, 2, 5, 10)


def test_a_correction_stored_in_format_1(desk):
    target = lay_out(desk.folder.submitted / "ann_1" / GRADIENT, {NOTEBOOK: work("e-mailed")})
    path = record_path(desk.folder, "ann_1", GRADIENT)
    lay_out(path.parent / f"{GRADIENT}.replaced-1", {NOTEBOOK: work("old")})
    old = {"version": 1, "seal": checksum(files_in(target)), "name": "ann", "lms_id": "canvas:1"}
    old |= {"late": True, "time": "", "serial": 0, "stray": False, "problem": ""}
    path.write_text(json.dumps(old | {"repairs": ["renamed"], "remarks": ["a"]}), encoding="utf-8")
    before = snapshot(desk.folder.root), desk.found()
    assert (before[1]["ann_1"].repairs, desk.origins()["ann_1"].late) == (("renamed",), True)
    assert snapshot(desk.folder.root) == before[0]
    record = read_record(desk.folder, "ann_1", GRADIENT)
    assert record.seen["canvas"] == record.stored
    assert desk.take({"ann_LATE_1_81_x.ipynb": work("old")}) == before[1]
    assert desk.contents() == {"ann_1": work("e-mailed")}
    assert read_record(desk.folder, "ann_1", GRADIENT).origin.serial == 81
