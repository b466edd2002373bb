"""Say which of the rosters that a class has been given describe each lesson."""

from collections import defaultdict
from dataclasses import replace

from autograder.grading.standing.facts import RosterRows
from autograder.lms.model import Origin, RosterEntry
from autograder.lms.spelling import name_key
from autograder.lms.systems import SYSTEMS

Uploads = dict[str, dict[str, Origin]]  # by lesson, then by student


def is_worksheet(table: RosterRows) -> bool:
    return SYSTEMS[table.lms].roster.is_for_one_assignment


def numbering(lms: str, lesson: str) -> str:
    """Name the scope of a row's key: the whole term, or in Moodle one lesson."""
    return f"{lms} {lesson}" if SYSTEMS[lms].roster.is_for_one_assignment else lms


def worksheet_lessons(table: RosterRows, others: list[RosterRows], uploads: Uploads) -> list[str]:
    """The lessons that a worksheet may be of. It is used only if there is exactly one."""

    def fits(lesson: str) -> bool:
        return bool(SYSTEMS[table.lms].place(_from(table.lms, uploads, lesson), list(table.rows)))

    if table.lesson:
        own = _from(table.lms, uploads, table.lesson).values()
        if all(origin.stray for origin in own) or fits(table.lesson):
            return [table.lesson]
    # Groups are the same from lesson to lesson, but the participants' numbers aren't.
    named = [other for other in others if other.lesson and is_worksheet(other)]
    taken = {other.lesson for other in named if _replaces(table, other)}
    fitting = [lesson for lesson in sorted(uploads) if lesson not in taken and fits(lesson)]
    known = {other.lesson for other in named if _keys(other) & _keys(table)}
    return [lesson for lesson in fitting if lesson in known] or fitting


class Rosters:
    def __init__(self, tables: list[RosterRows], uploads: Uploads) -> None:
        self._uploads, self._groups = uploads, [table for table in tables if table.is_groups]
        self.tables: defaultdict[str, list[RosterRows]] = defaultdict(list)  # oldest first
        for table in sorted((t for t in tables if not t.is_groups), key=lambda t: t.given):
            lessons = worksheet_lessons(table, tables, uploads) if is_worksheet(table) else [""]
            if len(lessons) == 1:
                earlier = self.tables[numbering(table.lms, lessons[0])]
                earlier[:] = [old for old in earlier if not _replaces(table, old)]
                later = (place for place, old in enumerate(earlier) if _is_older(table, old))
                earlier.insert(next(later, len(earlier)), table)

    def listed(self, numbers: str) -> dict[str, RosterEntry]:
        """Each person's latest row, by its key. A roster may list only one section of a class."""
        rows = [row for table in self.tables.get(numbers, []) for row in table.rows]
        # A row from blind marking doesn't take back the name that another gave.
        return {row.key: row for row in sorted(rows, key=lambda row: bool(row.name))}

    def rows(self, lms: str, lesson: str) -> list[RosterEntry]:
        """Each person's latest row, with the group that they are in for this lesson."""
        rows = self.listed(numbering(lms, lesson))
        for member in self.members(lms, lesson):
            rows[member.key] = replace(rows.get(member.key, member), group=member.group)
        return list(rows.values())

    def members(self, lms: str, lesson: str) -> tuple[RosterEntry, ...]:
        """The last file of groups given for this lesson, or for none, if its groups handed in."""
        for table in (table for table in reversed(self._groups) if table.lms == lms):
            if table.lesson == lesson or (not table.lesson and self._agrees(table, lesson)):
                return table.rows
        return ()

    def _agrees(self, table: RosterRows, lesson: str) -> bool:
        """Whether most groups' files came from a member. Another lesson may reuse their names."""
        placed = SYSTEMS[table.lms].place(_from(table.lms, self._uploads, lesson), list(table.rows))
        from_member = [own.key in own.members for own in placed.values() if own.members]
        return 2 * sum(from_member) > len(from_member)


def _from(lms: str, uploads: Uploads, lesson: str) -> dict[str, Origin]:
    return {who: origin for who, origin in uploads.get(lesson, {}).items() if origin.lms == lms}


def _keys(table: RosterRows) -> set[str]:
    return {row.key for row in table.rows}


def _is_older(table: RosterRows, other: RosterRows) -> bool:
    """Whether the other worksheet shows a later attempt of somebody, which dates all its rows."""
    times = {row.key: row.time for row in other.rows if row.time}
    return any(r.time.is_before(times[r.key]) for r in table.rows if r.time and r.key in times)


def _replaces(new: RosterRows, old: RosterRows) -> bool:
    """Whether it corrects the other. Worksheets of one assignment add up to its history."""
    shared = _keys(new) & _keys(old)
    if shared and is_worksheet(new):
        return False
    names = {name_key(row.name) for row in new.rows} - {""}
    again = sum(row.key in shared or name_key(row.name) in names for row in old.rows)
    return 2 * again > len(old.rows)
