import gzip
import shutil
import zipfile

import pytest

from autograder.grading.intake.entries import MAX_MEMBERS, MAX_NESTING
from autograder.grading.intake.opening import check_source
from autograder.grading.intake.reading import MAX_BYTES
from tests.grading.making import save
from tests.intake.making import NOTEBOOK, lay_out, work, zipped


def nested(depth):
    return zipped({"inner.zip": nested(depth - 1)} if depth > 1 else {NOTEBOOK: work()})


def with_password():
    data = bytearray(zipped({NOTEBOOK: work()}))
    data[data.rindex(b"PK\1\2") + 8] |= 1
    return bytes(data)


REFUSED = {
    "nested more than": lambda: nested(MAX_NESTING + 1),
    "more than 5,000 files": lambda: zipped({str(n): "" for n in range(MAX_MEMBERS + 1)}),
    "too big": lambda: zipped({NOTEBOOK: bytes(MAX_BYTES + 1)}),
    "leads out": lambda: zipped({f"../../{NOTEBOOK}": work()}),
    "password": with_password,
    "compression": lambda: zipped({NOTEBOOK: work()}, zipfile.ZIP_BZIP2),
    "damaged": lambda: zipped({NOTEBOOK: work()}, zipfile.ZIP_STORED).replace(b"cells", b"sells"),
    "archive is empty": lambda: zipped({}),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refused_archive_stops_nobody_else(desk, cause):
    found = desk.take({"ann/work.zip": REFUSED[cause](), "bob/work.zip": nested(MAX_NESTING)})
    assert cause in found["ann"].problem
    assert desk.contents() == {"ann": None, "bob": work()}


def test_unpacking_stops_at_a_total_size_with_notebooks_first(desk, monkeypatch):
    monkeypatch.setattr("autograder.grading.intake.entries.MAX_UNPACKED_BYTES", 1_000_000)
    data = {f"{n}.csv": bytes(600_000) for n in range(3)}
    desk.take({"ann/work.zip": zipped(data | {NOTEBOOK: work()})})
    assert desk.contents() == {"ann": work()}
    assert "unpacks to more than" in desk.reports["ann/work.zip/2.csv"].outcome


def test_paths_cannot_leave_the_download(desk):
    outside = desk.scratch / "outside.ipynb"
    names = ["../outside.ipynb", "bob/../../outside.ipynb", str(outside), "C:\\outside.ipynb"]
    desk.take(dict.fromkeys([*names, f"ann/{NOTEBOOK}"], work()))
    assert list(desk.found()) == ["ann"] and len(desk.flagged) == len(names)
    assert not list(desk.scratch.rglob("outside.ipynb"))


def test_tar_and_gzip(desk):
    folder = lay_out(desk.scratch / "work", {f"x/{NOTEBOOK}": work()})
    shutil.make_archive(desk.scratch / "in" / "ann" / "work", "gztar", folder)
    save(gzip.compress(work()), desk.scratch / "in" / "bob" / f"{NOTEBOOK}.gz")
    desk.take_path(desk.scratch / "in")
    assert desk.contents() == {"ann": work(), "bob": work()}


def test_accents_in_a_zip_made_on_a_mac(desk):
    data = zipped({f"JosXX/{NOTEBOOK}": work()}).replace(b"JosXX", "José".encode())
    assert list(desk.take_path(save(data, desk.scratch / "mac.zip"))) == ["José"]


def test_a_file_too_big_to_copy_is_remembered(desk):
    with save(b"", desk.scratch / "ann" / NOTEBOOK).open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    desk.take_path(desk.scratch)
    check_source(desk.folder.submitted, desk.folder)
    assert "too big" in desk.found()["ann"].problem
