"""Find each graded student's rows in the roster. A doubtful student is left unmatched."""

from collections import defaultdict

from autograder.export.results import Result
from autograder.export.roster import Pairing, Roster, login_key
from autograder.export.sheet import Row
from autograder.grading.intake.folder_names import without_labels
from autograder.grading.intake.spelling import name_key

GIVE_EMAIL = "Give their e-mail address or login as Email in Formgrader's Manage Students"
SEVERAL_ROWS = f"Several students fit the name. {GIVE_EMAIL}"
DELETED = "Deleted, and the student's other work counts"
SEVERAL_SUBMISSIONS = (
    "Several submissions fit one student. "
    "In submitted/, delete this lesson's folder of each one that shouldn't count"
)


def pair(roster: Roster, results: list[Result]) -> Pairing:
    """By the LMS's own id; for work that came another way, by login or e-mail, then by name."""
    pairing = roster.pair_by_id([result for result in results if result.origin.lms == roster.lms])
    placed = {*pairing.results.values(), *pairing.unpaired}
    if pairing.unpaired and not pairing.results and roster.is_for_one_assignment:
        return pairing  # it is another assignment's, so no name in it is to be trusted
    columns = roster.header.find(*roster.login_headings)
    by_login = roster.index(lambda row: _logins(row, columns))
    by_name = roster.by_name()

    def rows_of(result: Result) -> list[Row]:
        student = result.record.student
        found = [by_login[login_key(login)] for login in (student.email, student.id)]
        names = student.name, result.origin.name, student.id, without_labels(student.id)
        found += [by_name[name_key(name)] for name in names]
        return next(filter(None, found), [])

    unplaced = (result for result in results if result not in placed)
    fits = {result: pairing.rivals.get(result) or rows_of(result) for result in unplaced}
    claims = defaultdict(list, {row: [result] for row, result in pairing.results.items()})
    for result, rows in fits.items():
        if len(rows) != 1:
            missing = f"Not found in the roster. {GIVE_EMAIL}"
            pairing.unpaired[result] = SEVERAL_ROWS if rows else missing
        for row in rows:
            claims[row].append(result)
    pairing.results = {}
    for row, claimants in claims.items():
        _settle(pairing, row, claimants)
    for result in pairing.results.values():  # a group's work still counts for its other members
        pairing.unpaired.pop(result, None)
    return pairing


def _settle(pairing: Pairing, row: Row, claimants: list[Result]) -> None:
    """Nothing says which of two submissions is the correction, so neither is preferred."""
    present = [result for result in claimants if not result.is_deleted] or claimants
    is_ambiguous = any(pairing.unpaired.get(result) == SEVERAL_ROWS for result in present)
    if present[1:] or is_ambiguous:
        ids = " or ".join(result.student for result in present)
        pairing.doubts[row] = f"their work may be that of {ids}"
        if not is_ambiguous:
            pairing.unpaired |= dict.fromkeys(present, SEVERAL_SUBMISSIONS)
    else:
        deleted = [result for result in claimants if result is not present[0]]
        pairing.unpaired |= dict.fromkeys(deleted, DELETED)
        pairing.results[row] = present[0]
        if any(result.record.late for result in deleted):
            pairing.replace_late_work.add(present[0])


def _logins(row: Row, columns: list[int]) -> list[str]:
    logins = [row[column] for column in columns] + [cell for cell in row.cells if "@" in cell]
    return [login_key(part) for login in logins for part in (login, login.partition("@")[0])]
