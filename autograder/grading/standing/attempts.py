"""Say whether worksheets describe the work that was taken in, or an earlier or a later attempt."""

from datetime import datetime, timedelta, tzinfo

from autograder.grading.standing.facts import RosterRows
from autograder.lms.model import Origin, RosterEntry
from autograder.lms.times import ZONE_OFFSETS

SLACK = timedelta(minutes=2)  # dates that lie closer than this may only say when two ZIPs were made
Rows = list[tuple[RosterEntry, RosterRows]]  # each with the worksheet that it is from


def last_attempt(said: Rows, origin: Origin) -> list[RosterEntry]:
    """What worksheets say of the last attempt, unless they are older than the work."""
    if not said:
        return []
    latest, _ = max(reversed(said), key=lambda pair: (_dated(pair[0]), pair[1].given))
    attempts = len({row.modified for row, _ in said})
    if _is_outdated(latest, origin, _first_given(latest, said), attempts):
        return []
    return [row for row, _ in said if row.modified == latest.modified]


def is_newer_attempt(latest: RosterEntry, said: Rows, origin: Origin, zone: tzinfo | None) -> bool:
    """Whether the work was downloaded before the attempt that the row describes."""
    if not latest.time:
        return False
    time = (latest.time.in_utc(zone) or latest.time.roughly - ZONE_OFFSETS[0]).isoformat()
    shown, downloaded = _first_given(latest, said), max(origin.downloads, default=origin.arrived)
    if downloaded < time <= shown:
        return True
    if not origin.saved or (origin.downloads[1:] and downloaded >= min(time, shown)):
        return False
    # Copying may have renewed the ZIP's date. The date inside has no known zone, so it must be
    # too early in every zone, or lie between two attempts.
    saved = datetime.fromisoformat(origin.saved) + SLACK
    return (saved - ZONE_OFFSETS[1]).isoformat() < time <= shown or any(
        row.time and row.modified <= saved.isoformat() < latest.modified for row, _ in said
    )


def _first_given(latest: RosterEntry, said: Rows) -> str:
    """When the class learnt of the row's attempt. Rows with no date may each be of a new one."""
    given = [table.given for row, table in said if row.modified == latest.modified]
    return min(given) if latest.modified else max(given)


def _dated(row: RosterEntry) -> str:
    return row.modified if row.time else ""


def _is_outdated(row: RosterEntry, origin: Origin, first_given: str, attempts_shown: int) -> bool:
    """Whether the row describes an earlier attempt than the one that was taken in last."""
    saved = origin.saved and datetime.fromisoformat(origin.saved)
    earlier = [datetime.fromisoformat(date) for date in origin.earlier_saved]
    if row.time and saved and earlier and saved - max(earlier) > SLACK:
        modified = datetime.fromisoformat(row.modified)
        if modified >= saved - SLACK:
            return False
        if any(abs(modified - date) <= SLACK for date in earlier):
            return True
    return first_given < origin.arrived and attempts_shown < origin.number
