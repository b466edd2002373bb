"""Write all that is made from the gradebook: the two tables, the report and the feedback."""

from collections.abc import Iterable
from pathlib import Path

from autograder.class_folder import ClassFolder
from autograder.files import write_whole
from autograder.grading.feedback.csv_files import grades_csv, scores_csv
from autograder.grading.feedback.identical_work import identical_work
from autograder.grading.feedback.page import feedback_page, page_stamp
from autograder.grading.feedback.report import render_report
from autograder.grading.model import Record
from autograder.grading.receipts import copy_receipts


def publish(folder: ClassFolder, records: Iterable[Record]) -> None:
    """`records` is the whole class. Pages that are current are left alone."""
    ordered = sorted(records, key=lambda record: (record.student.id, record.lesson))
    for record in ordered:
        _publish_page(folder, record)
    write_whole(
        folder.root / "report.html", render_report(ordered, identical_work(folder, ordered))
    )
    write_whole(folder.root / "grades.csv", grades_csv(ordered))
    write_whole(folder.root / "scores.csv", scores_csv(ordered))


def _publish_page(folder: ClassFolder, record: Record) -> None:
    # nbgrader's exchange gives a student only the pages that are named like their notebooks.
    names = {record.lesson, *record.notebooks}
    pages = [folder.feedback(record.student.id, record.lesson, name) for name in names]
    stamp = page_stamp(record).encode()
    if all(stamp in _opening(page) for page in pages):
        return
    graded = folder.autograded(record.student.id, record.lesson)
    # `nbgrader release_feedback` looks for receipts beside a page, to address it to its student.
    copy_receipts(graded.parent, pages[0].parent)
    # The page comes last, because its stamp says that all of this was done.
    html = feedback_page(folder, record)
    for page in pages:
        write_whole(page, html)


def _opening(path: Path) -> bytes:
    if not path.is_file():
        return b""
    with path.open("rb") as file:
        return file.read(1024)
