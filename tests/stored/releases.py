"""The files that earlier releases left, by format version."""

import shutil
from pathlib import Path

from tests.grading.making import gradebook


def unpack(version, name, folder):
    archive = Path(__file__).with_name(f"format{version}") / f"{name}.tar.xz"
    shutil.unpack_archive(archive, folder, filter="data")
    return folder / name


def entered_by_people(classroom):
    with gradebook(classroom) as book:
        return {
            (student.id, submission.name): (
                submission.timestamp,
                submission.extension,
                submission.assignment.duedate,
                {g.name: (g.manual_score, g.extra_credit) for g in submission.notebooks[0].grades},
                {c.name: c.manual_comment for c in submission.notebooks[0].comments},
            )
            for student in book.students
            for submission in student.submissions
        }


def files(classroom):
    kept = [*classroom.glob("source/**/*.ipynb"), *classroom.glob("submitted/**/*.*")]
    return {path: path.read_bytes() for path in [*kept, *classroom.glob("intake/**/*.ipynb")]}
