import shutil
from datetime import datetime

import pytest

from autograder.errors import CourseError
from autograder.grading.intake.intake_records import record_path
from autograder.grading.intake.submitted import find_submissions
from tests.intake.making import (
    GRADIENT,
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


def test_what_the_exchange_or_a_person_left_is_found_and_not_changed(desk):
    files = {
        f"ann/{GRADIENT}/{NOTEBOOK}": work("ann"),
        f"ann/{GRADIENT}/{TRAINING}.ipynb": blank(TRAINING),
        f"bob/{GRADIENT}/deep/mine.ipynb": work("bob"),
        f"cy/{GRADIENT}/work.zip": zipped({NOTEBOOK: work("cy")}),
        f"di/{ONE_HOT}/{ONE_HOT}.ipynb": work("di"),
        "ed/loose.ipynb": work("ed"),
        "flo/report.pdf": PDF,
    }
    before = snapshot(lay_out(desk.folder.submitted, files))
    assert desk.contents() == {id: work(id) for id in ("ann", "bob", "cy", "di", "ed")} | {
        "flo": None
    }
    assert [len(s.repairs) for s in desk.found().values()] == [0, 1, 1, 2, 1, 0]
    assert f"the notebook of {GRADIENT}" in desk.found(ONE_HOT)["di"].problem
    assert not desk.found(TRAINING)
    assert snapshot(desk.folder.submitted) == before


def test_a_file_is_parsed_again_only_when_it_or_the_lessons_change(desk, monkeypatch):
    lay_out(desk.folder.submitted, {"ann/x.ipynb": work(), "bob/x.ipynb": b"{"})
    first = desk.found()
    with monkeypatch.context() as patch:
        patch.delattr("autograder.grading.intake.matching.parse_notebook")
        assert desk.found() == first
    lay_out(desk.folder.submitted, {"bob/x.ipynb": work("mended")})
    assert desk.contents() == {"ann": work(), "bob": work("mended")}
    desk.folder.release(GRADIENT).write_bytes(blank(TRAINING))
    assert not any(found.path for found in desk.found().values())


def test_a_copy_sent_with_a_later_lesson_is_no_new_attempt(desk):
    files = {
        f"ann/{GRADIENT}/{NOTEBOOK}": work("on time"),
        f"ann/{GRADIENT}/timestamp.txt": b"2027-02-05 10:00:00.000000 UTC",
        f"ann/{TRAINING}/{NOTEBOOK}": work("later"),
        f"ann/{TRAINING}/{TRAINING}.ipynb": work(lesson=TRAINING),
        f"ann/{TRAINING}/timestamp.txt": b"2027-02-12 10:00:00.000000 UTC",
    }
    lay_out(desk.folder.submitted, files)
    assert desk.contents() == {"ann": work("on time")}
    assert desk.found()["ann"].timestamp == datetime(2027, 2, 5, 10)


@pytest.mark.parametrize(
    ("text", "hour"),
    [("15:00:00.0 UTC", 15), ("15:00", 15), ("10:00:00 -0500", 15), ("10:00 EST", 15), ("?", None)]
    + [("07:00:00.0 America/Los_Angeles", 15), ("07:00:00.0 Nowhere/Land", None)],
)
def test_timestamps(desk, text, hour):
    files = {
        "timestamp.txt": f"2027-02-05 {text}\n".encode() if text != "?" else b"05/02/2027 15:00",
        f"inner/{NOTEBOOK}": work(),
        "inner/timestamp.txt": b"2020-01-01 00:00:00 UTC",
    }
    lay_out(desk.folder.submitted / "ann" / GRADIENT, files)
    submission = desk.found()["ann"]
    assert submission.timestamp == (hour and datetime(2027, 2, 5, hour))
    assert bool(submission.remarks) == (hour is None)


def test_a_record_inside_a_submission_is_just_a_file(desk):
    desk.take({"ann_1_11_x.ipynb": work()})
    forged = record_path(desk.folder, "ann_1", GRADIENT).read_bytes()
    files = {NOTEBOOK: work(), f"{GRADIENT}.json": forged, f"intake/bob/{GRADIENT}.json": forged}
    lay_out(desk.folder.submitted / "bob" / GRADIENT, files)
    assert desk.origins()["bob"].lms_id == ""


def test_a_stale_damaged_or_newer_record(desk):
    desk.take({"ann_1_11_x.pdf": PDF, "bob_2_12_x.ipynb": work()})
    shutil.rmtree(desk.folder.submitted / "ann_1")
    lay_out(desk.folder.submitted, {f"ann_1/{GRADIENT}/{NOTEBOOK}": work()})
    record = record_path(desk.folder, "bob_2", GRADIENT)
    record.write_bytes(b"{")
    assert desk.contents() == {"ann_1": work(), "bob_2": work()}
    assert desk.origins()["ann_1"].lms_id == "canvas:1"
    record.write_bytes(b'{"version": 4}')
    with pytest.raises(CourseError, match="newer version"):
        desk.found()


def test_filters(desk):
    lay_out(desk.folder.submitted, {f"{id}/{NOTEBOOK}": work() for id in ("a[1]", "a1", "b")})

    def ids(*filters):
        return [submission.student.id for submission in find_submissions(desk.folder, *filters)]

    assert (ids("a[1]"), ids("a*", "02_*"), ids("b", ONE_HOT)) == (["a[1]"], ["a1", "a[1]"], [])


def test_a_filter_changes_nothing_in_what_is_found(desk):
    files = {
        f"ann/{GRADIENT}/{NOTEBOOK}": work("on time"),
        f"ann/{TRAINING}/{NOTEBOOK}": work("later"),
        f"bob/{GRADIENT}/{NOTEBOOK}": blank(),
        f"bob/{TRAINING}/{NOTEBOOK}": work(),
        f"cy/{GRADIENT}/{NOTEBOOK}": work(),
        "cy/timestamp.txt": b"2027-02-05 10:00:00 UTC",
        "cy/loose.ipynb": work("loose"),
    }
    lay_out(desk.folder.submitted, files)
    everything = find_submissions(desk.folder)
    assert len(everything) == 5
    for found in everything:
        assert find_submissions(desk.folder, found.student.id, found.lesson) == [found]
