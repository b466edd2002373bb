"""The commands of docs/first-week.md work as they are printed."""

import re
import shlex
import zipfile
from pathlib import Path

from tests.classroom.making import course
from tests.grading.making import rows, save, solved
from tests.marking.making import editing

PAGE = Path(__file__).parents[2] / "docs" / "first-week.md"
LESSON = "04_customer_model"
WORKSHEET = """Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission)
Participant 1,Jane Doe,Submitted for grading - 3 days 1 hour late,,100,2027-02-08 19:00
"""


def mark_in_full(sheet):
    with editing(sheet) as tab:
        for _, _, *scores, _ in tab.iter_rows(min_row=2):
            for score in scores:
                score.value = 1


def test_the_week_ends_with_a_grade_and_feedback(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    notebook = save(solved(LESSON), tmp_path / "Jane Doe.ipynb")
    save(WORKSHEET.encode(), tmp_path / "gradebook.csv")
    with zipfile.ZipFile("submissions.zip", "w") as download:
        download.write(notebook, "Jane Doe_1_assignsubmission_file/lab.ipynb")
    # Those in blocks, and those in the table that are complete.
    printed = re.findall(r"(?m)(?:^|\| `)course ([^`\n]+)(?:$|` \|)", PAGE.read_text("utf-8"))
    for command in map(shlex.split, printed):
        if command[0] == "marks":
            for sheet in tmp_path.glob("marking-sheets/*.xlsx"):
                mark_in_full(sheet)
        course(*command)
    assert [row["Grade"] for row in rows(tmp_path / "upload.csv")] == ["80.00"]
    with zipfile.ZipFile("feedback.zip") as feedback:
        assert feedback.namelist() == ["Jane Doe_1_assignsubmission_file/feedback.html"]
