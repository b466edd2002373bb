"""The LMSs that the course knows."""

from pathlib import Path

from autograder.errors import CourseError
from autograder.lms.blackboard import BLACKBOARD
from autograder.lms.brightspace import BRIGHTSPACE
from autograder.lms.canvas import CANVAS
from autograder.lms.csv_rows import SEPARATORS, check_row, read_text, split_rows
from autograder.lms.moodle import MOODLE
from autograder.lms.roster import Roster

# Canvas's pattern of file names is the loosest, so it comes last.
SYSTEMS = {lms.name: lms for lms in (MOODLE, BLACKBOARD, BRIGHTSPACE, CANVAS)}
ROSTERS = (
    "a Canvas gradebook (headings Student and ID), a Moodle grading worksheet (rows such as "
    "'Participant 771'), a Blackboard one (Username) nor a Brightspace one (OrgDefinedId or "
    "Username)"
)


def find_roster(path: Path) -> Roster | None:
    """Whichever LMS it came from, and however a spreadsheet has saved it since."""
    text, encoding = read_text(path)
    tables = [split_rows(text, separator) for separator in SEPARATORS if separator in text]
    # Moodle's is known only by the look of its rows, so it is tried last.
    for lms in reversed(SYSTEMS.values()):
        if found := [roster for rows in tables if (roster := lms.roster.recognise(rows))]:
            roster = max(found, key=lambda roster: len(roster.header.raw))
            roster.encoding = encoding
            for row in roster.rows:
                check_row(row, roster.header)
            return roster
    return None


def read_roster(path: Path) -> Roster:
    if roster := find_roster(path):
        return roster
    raise CourseError(f"{path} is neither {ROSTERS}.")
