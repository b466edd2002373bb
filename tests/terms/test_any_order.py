"""Random terms end with the model's grades in every output, whatever the order of their facts.

TERMS=1000 plays more of them, and FIRST_TERM says where to start.
"""

import csv
import html
import io
import json
import os
import random
import shutil
import zipfile
from contextlib import contextmanager
from datetime import timedelta
from functools import cache

import pytest
from nbgrader import api
from openpyxl import load_workbook
from sqlalchemy import MetaData

from autograder.classroom import grade, regrading
from autograder.grading import pipeline
from tests.classroom.making import Instructor, course
from tests.grading.making import gradebook, rows, save
from tests.terms import lms_files
from tests.terms.model import HELD, expected, extension, random_term
from tests.terms.playing import Player, lesson_source, signatures

FIRST = int(os.environ.get("FIRST_TERM", "0"))
ONCE_FAILED = [122, 145, 212, 467]
SEEDS = sorted({*range(FIRST, FIRST + int(os.environ.get("TERMS", "8"))), *ONCE_FAILED})


@pytest.fixture(scope="module")
def empty_class(tmp_path_factory):
    """While it is in use, notebooks are graded in this process, and the same one only once."""
    root, marked, tried = tmp_path_factory.mktemp("terms") / "class", {}, {}
    mark_notebook, try_model_answer = pipeline.mark_notebook, regrading.try_model_answer

    def mark_once(notebook, *rest):
        if (key := json.dumps(notebook)) not in marked:
            marked[key] = mark_notebook(notebook, *rest)
        return marked[key]

    def try_once(source, *rest):
        if source not in tried:
            tried[source] = try_model_answer(source, *rest)
        return tried[source]

    @contextmanager
    def in_this_process(grader, submissions):
        yield map(grader.grade, submissions)

    course("init", root, "--no-lessons")
    for name in "first", "second":
        save(lesson_source(name), root / "source" / name / f"{name}.ipynb")
    course("init", root, "--no-lessons")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pipeline, "mark_notebook", mark_once)
        patch.setattr(regrading, "try_model_answer", try_once)
        patch.setattr(api, "create_engine", cache(api.create_engine))  # keeps its compiled queries
        patch.setattr(MetaData, "create_all", lambda *_, **__: None)  # the class has its tables
        patch.setattr(grade, "grading", in_this_process)
        patch.setattr("autograder.lms.times.computer_zone", lambda: None)
        yield root


@pytest.mark.parametrize("seed", SEEDS)
def test_a_term(empty_class, launcher, seed):
    chance, place = random.Random(seed), empty_class.with_name("term")
    shutil.rmtree(place, ignore_errors=True)
    instructor = Instructor(shutil.copytree(empty_class, place / "class"), launcher)
    player = Player(random_term(chance), instructor, chance)

    def nothing_has_changed(before):
        assert player.grades() == before

    try:
        player.play(after_noise=nothing_has_changed)
        before = player.grades()
        for lesson in player.term.lessons:
            if player.term.lms == "moodle":
                check_an_old_worksheet_saved_again(player, lesson)
            check_the_class_folder(player, lesson)
            check_what_goes_out(player, lesson)
        nothing_has_changed(before)
    finally:
        print(player.term, *player.log, sep="\n")


def check_an_old_worksheet_saved_again(player, lesson):
    """It can't always be told from a new download. So it may hold a grade, but never lower one."""

    def final_totals():
        table = rows(player.instructor.root / "grades.csv")
        return {(r["student"], r["lesson"]): r["total"] for r in table if r["final"] == "yes"}

    if not lesson.has_first_worksheet:
        return
    before = final_totals()
    for attempt in 0, -1:
        path = save(lms_files.worksheet(player.term, lesson, attempt), player.place / "again.csv")
        player.run("grade", path, "--lesson", lesson.name)
        assert all(before.get(key, total) == total for key, total in final_totals().items())


def check_the_class_folder(player, lesson):
    root, term = player.instructor.root, player.term
    table = {r["student"]: r for r in rows(root / "grades.csv") if r["lesson"] == lesson.name}
    report = html.unescape((root / "report.html").read_text("utf-8")).lower()
    with gradebook(root) as book:
        for party, file in ((p, file) for p in lesson.parties for file in p.files):
            student, total = player.id_of(lesson, file), expected(term, lesson, party)
            row, stored = table.pop(student), book.find_submission(lesson.name, student)
            assert (float(row["total"]) if row["final"] == "yes" else HELD) == total, str(row)
            record = player.instructor.record(student, lesson.name)  # as Formgrader reads it
            assert record.held_because == row["held_because"]
            assert record.total == pytest.approx(float(row["total"]))
            assert all(hold[:20].partition("`")[0].lower() in report for hold in record.holds)
            assert record.timestamp == stored.timestamp
            if total != HELD:
                assert stored.score - stored.late_submission_penalty == pytest.approx(total)
                assert (stored.extension or timedelta()) == timedelta(extension(lesson, party))
                stamp = root / "submitted" / student / lesson.name / "timestamp.txt"
                shown = stamp.read_text()[:19] if stamp.exists() else ""
                # A plain folder's own time stays as it is spelt, even if somebody retypes it.
                is_own = not term.lms and party.given_time == party.attempts[-1].time
                if is_own and party.time_edit == "zone":
                    assert shown == str(lms_files.local(term, party.given_time))
                    shown = str(party.given_time)
                assert row["submitted_utc"] == shown
    assert [row for row in table.values() if row["final"] == "yes"] == []


def check_what_goes_out(player, lesson):
    term, output = player.term, player.place / lesson.name
    totals = {party: expected(term, lesson, party) for party in lesson.parties}
    final = [party for party in lesson.parties if totals[party] != HELD]

    upload, grades = player.export(lesson), {}
    if upload.exists():
        header, *lines = csv.reader(io.StringIO(upload.read_text("utf-8")))
        key = 1 if term.lms in ("canvas", "") else 0
        column = next(n for n, name in enumerate(header) if name.startswith((lesson.name, "Grade")))
        grades = {line[key]: float(line[column]) for line in lines if line[key]}
    assert grades == {
        lms_files.row_key(term, lesson, person): totals[party]
        for party in final
        for person in party.members
    }

    player.run("return", "--lesson", lesson.name, "-o", output / "back.zip", succeeds=bool(final))
    returned = set()
    for path in output.glob("back*.zip"):
        with zipfile.ZipFile(path) as archive:
            returned |= {n for name in archive.namelist() for n in signatures(archive.read(name))}
    assert returned == {party.files[0].signature for party in final}

    player.run("sheets", "--lesson", lesson.name, "--all", "-o", output)
    cells = (row for path in output.glob("*.xlsx") for row in load_workbook(path).active.values)
    answers = {cell for row in cells for cell in row if str(cell).startswith("Reason")}
    written = (party for party in lesson.parties if party.mark != 0)
    assert answers == {f"Reason {party.files[0].signature}." for party in written}
