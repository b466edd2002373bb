"""Recognise which LMS a roster came from, however a spreadsheet has saved it since."""

from pathlib import Path

from autograder.errors import CourseError
from autograder.export.blackboard import Blackboard
from autograder.export.brightspace import Brightspace
from autograder.export.canvas import Canvas
from autograder.export.moodle import Moodle
from autograder.export.roster import Roster
from autograder.export.sheet import SEPARATORS, check_row, read_text, split_rows

# Moodle's is known only by the look of its rows, so it is tried last.
KINDS: tuple[type[Roster], ...] = Canvas, Brightspace, Blackboard, Moodle


def read_roster(path: Path) -> Roster:
    text, encoding = read_text(path)
    tables = [split_rows(text, separator) for separator in SEPARATORS if separator in text]
    for kind in KINDS:
        if found := [roster for rows in tables if (roster := kind.recognise(rows))]:
            roster = max(found, key=lambda roster: len(roster.header.raw))
            roster.encoding = encoding
            for row in roster.rows:
                check_row(row, roster.header)
            return roster
    raise CourseError(
        f"{path} is neither a Canvas gradebook (headings Student and ID), a Moodle grading "
        "worksheet (rows such as 'Participant 771'), a Blackboard one (Username) nor a "
        "Brightspace one (OrgDefinedId or Username)."
    )
