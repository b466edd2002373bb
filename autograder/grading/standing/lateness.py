"""Give each piece of work its time and its extension, and say how late it may be.

Whatever isn't known widens the range of possible delays. A grade is held only if the penalty
differs within that range.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta, tzinfo

from autograder.grading.model import Hold
from autograder.grading.standing.attempts import Rows, is_newer_attempt, last_attempt
from autograder.grading.standing.facts import Extension, Fact, GivenTime
from autograder.grading.standing.lesson_rosters import Rosters, is_worksheet, numbering
from autograder.grading.standing.ownership import Group, OwnedWork, Ownership, Party
from autograder.lms.model import Origin, RosterEntry
from autograder.lms.systems import SYSTEMS
from autograder.lms.times import ZONE_OFFSETS, Time

NOT_AT_ALL, BARELY, VERY = timedelta(), timedelta(seconds=1), timedelta(days=365)
MINUTE = timedelta(minutes=1)


@dataclass(frozen=True)
class Lateness:
    delays: tuple[timedelta, ...] = (NOT_AT_ALL,)  # each that is possible, or the ends of a range
    doubt: Hold = Hold.TIME_NEEDED  # what to say if they would cost different points
    time: datetime | None = None  # in UTC
    extension: timedelta = NOT_AT_ALL
    is_draft: bool = False
    has_newer_attempt: bool = False  # in the LMS, so the worksheet's time isn't this work's

    @property
    def is_late(self) -> bool:
        """Whether the work is late under every possible delay."""
        return min(self.delays) > NOT_AT_ALL


class LessonLateness:
    def __init__(
        self,
        lesson: str,
        told: list[Fact],
        ownership: Ownership,
        rosters: Rosters,
        due: datetime | None,
        zone: tzinfo | None,
    ) -> None:
        self._lesson, self._ownership, self._due, self._zone = lesson, ownership, due, zone
        self._extensions: dict[Party, timedelta] = {}
        self._unclear: dict[frozenset[Party], timedelta] = {}  # extensions that fit several
        self._times: defaultdict[Party | str, list[tuple[int, GivenTime]]] = defaultdict(list)
        self._rows: defaultdict[tuple[str, str], Rows] = defaultdict(list)
        for position, fact in enumerate(told):
            if isinstance(fact, Extension):
                self._extend(fact)
            elif isinstance(fact, GivenTime) and fact.is_edit:
                self._times[fact.who[0]].append((position, fact))
            elif isinstance(fact, GivenTime) and len(fit := ownership.meant_by(fact)) == 1:
                self._times[fit[0]].append((position, fact))
        for numbers in (numbering(lms, lesson) for lms in SYSTEMS):
            for table in filter(is_worksheet, rosters.tables.get(numbers, [])):
                for row in table.rows:
                    self._rows[numbers, row.key].append((row, table))

    def of(self, work: OwnedWork) -> Lateness:
        extension = max(self._extensions.get(party, NOT_AT_ALL) for party in work.parties)
        found = self._before_extension(work, extension)
        delays, doubt = [delay - extension for delay in found.delays], found.doubt
        for parties, longer in self._unclear.items():
            if longer > extension and not parties.isdisjoint(work.parties):
                delays += [delay - longer for delay in found.delays]
                doubt = doubt if found.delays[1:] else Hold.EXTENSION_UNCLEAR
        return replace(found, delays=tuple(delays), doubt=doubt, extension=extension)

    def _extend(self, fact: Extension) -> None:
        """An extension replaces its student's earlier one. A group's replaces its members' too."""
        parties, extension = self._ownership.meant_by(fact), timedelta(fact.days)
        if parties[1:]:
            self._unclear[frozenset(parties)] = extension
        elif parties:
            for member in parties[0].members if isinstance(parties[0], Group) else ():
                self._extensions.pop(member, None)
            self._extensions[parties[0]] = extension
            self._unclear = {
                fit: own for fit, own in self._unclear.items() if parties[0] not in fit
            }

    def _before_extension(self, work: OwnedWork, extension: timedelta) -> Lateness:
        """By a time that the instructor gave, else by the work's own, else by the LMS's word."""
        origin, given = work.origin, self._given(work)
        said = [(row, table) for row, table in self._all_rows(work) if row.status]
        shown = last_attempt(said, origin)
        rows = list({row.key: row for row in shown}.values())
        is_draft = bool(origin.lms) and any(row.is_draft for row in rows)
        if times := list(filter(None, [fact.time for fact in given] or [origin.time])):
            found = self._by_times(times, origin)
            since = given[0].given if given else origin.arrived
            found = self._with_extensions_in_lms(found, said, extension, since)
        elif origin.has_unclear_time or any(fact.is_unclear for fact in given):
            found = Lateness((NOT_AT_ALL, VERY), Hold.TIME_UNCLEAR) if self._due else Lateness()
        elif rows and origin.lms and is_newer_attempt(rows[0], said, origin, self._zone):
            found = Lateness(has_newer_attempt=True)
        elif rows:
            found = self._by_rows(rows, shown, extension)
        elif origin.misplaced:  # any flag on it is for another lesson's due date
            found = Lateness((NOT_AT_ALL, VERY), Hold.TIME_NEEDED)
        elif origin.late:
            found = Lateness((BARELY, VERY), Hold.LATE_WITHOUT_TIME)
        elif origin.lms and numbering(origin.lms, self._lesson) != origin.lms:
            is_listed = origin.stray and self._all_rows(work)
            found = Lateness() if is_listed else Lateness((NOT_AT_ALL, VERY), Hold.LATENESS_UNKNOWN)
        elif not origin.lms and (deleted := [r for r in work.rivals if r.hold is Hold.REPLACED]):
            earlier = (self._before_extension(rival, extension) for rival in deleted)
            found = max(earlier, key=lambda lateness: max(lateness.delays))  # as a correction
        else:
            found = Lateness()
        return replace(found, is_draft=is_draft) if is_draft else found

    def _given(self, work: OwnedWork) -> list[GivenTime]:
        """The times in the last table that named it, unless that was of an earlier attempt."""
        owners = work.student, *work.parties
        if not (found := [pair for owner in owners for pair in self._times.get(owner, ())]):
            return []
        given, origin = max(found, key=lambda pair: pair[0])[1].given, work.origin
        earlier_files = (r for r in work.rivals if r.hold is Hold.SUPERSEDED)
        is_first = origin.number == 1 and all(
            file.origin.arrived >= origin.arrived for file in earlier_files
        )
        is_current = is_first or given >= origin.arrived
        return [fact for _, fact in found if fact.given == given and is_current]

    def _by_times(self, times: list[Time], origin: Origin) -> Lateness:
        in_utc = [time.in_utc(self._zone) for time in times]
        shown = max(exact or time.roughly for exact, time in zip(in_utc, times, strict=True))
        if self._due is None:
            found = Lateness((BARELY, VERY), Hold.NO_DUE_DATE) if origin.late else Lateness()
            return replace(found, time=shown)
        possible = list(filter(None, in_utc))
        if None in in_utc:
            possible += [time.roughly - offset for time in times for offset in ZONE_OFFSETS]
        doubt = Hold.ZONE_UNKNOWN if None in in_utc else Hold.TIME_UNCLEAR
        return Lateness(tuple(time - self._due for time in possible), doubt, shown)

    def _with_extensions_in_lms(
        self, found: Lateness, said: Rows, extension: timedelta, since: str
    ) -> Lateness:
        """A time says when the work came, and leaves its deadline alone.

        A worksheet that lacks an extension takes it away only if the time was given afterwards.
        """
        latest = {row.key: row for row, _ in said}.values()
        before = {row.key: row for row, table in said if table.given <= since}.values()
        in_force = [*before, *(row for row, table in said if table.given > since)]
        now, ever = (self._longest(rows, extension) for rows in (latest, in_force))
        delays = [delay + extension - own for own in (*now, *ever) for delay in found.delays]
        doubt = found.doubt if found.delays[1:] else Hold.ZONE_UNKNOWN  # of the extension's date
        doubt = doubt if now == ever else Hold.WORKSHEETS_DIFFER
        return replace(found, delays=tuple(dict.fromkeys(delays)), doubt=doubt)

    def _longest(
        self, rows: Iterable[RosterEntry], extension: timedelta
    ) -> tuple[timedelta, timedelta]:
        """The least and the most that the longest extension can be, of ours and these rows'."""
        least = most = extension
        for until in filter(None, (row.extended_until for row in rows)):
            possible = self._by_times([until], Origin()).delays
            least, most = max(least, min(possible)), max(most, *possible)
        return least, most

    def _all_rows(self, work: OwnedWork) -> Rows:
        keys = (key for person in work.people for key in person.keys.items())
        return [pair for key in keys for pair in self._rows.get(key, ())]

    def _by_rows(
        self, latest: list[RosterEntry], shown: list[RosterEntry], extension: timedelta
    ) -> Lateness:
        """The longest extension of a group's members counts, in the LMS as here."""
        by_row = [self._by_row(row, extension) for row in latest]
        found = min(by_row, key=lambda lateness: max(lateness.delays))
        # An old worksheet that was saved again looks like one in which an extension is taken back.
        excusing = (row for row in shown if row.status == "on time" or row.is_extended)
        least = [max(self._by_row(row, extension).delays) for row in excusing]
        if least and min(least) < min(found.delays):
            return replace(found, delays=(min(least), *found.delays), doubt=Hold.WORKSHEETS_DIFFER)
        return found

    def _by_row(self, row: RosterEntry, extension: timedelta) -> Lateness:
        """Moodle knows of its own extensions and overrides, so what it calls on time is on time."""
        if row.status != "late":
            is_known = row.status == "on time"
            return Lateness() if is_known else Lateness((NOT_AT_ALL, VERY), Hold.LATENESS_UNKNOWN)
        stated = tuple(timedelta(seconds=seconds) for seconds in row.seconds_late)
        if not row.time:
            return Lateness(stated or (BARELY, VERY), Hold.LATE_WITHOUT_TIME)
        ours = self._by_times([row.time], Origin(late=True))
        if not stated or not ours.time:
            return ours
        if not self._due:
            return Lateness(stated, Hold.NO_DUE_DATE, ours.time)
        delay = ours.time - self._due
        for there in NOT_AT_ALL, extension:  # the same extension may have been granted in Moodle
            if stated[0] - MINUTE < delay - there <= stated[1]:
                seconds = max(stated[0] + there - delay, NOT_AT_ALL)  # the time shows none
                return Lateness((delay + seconds,), time=ours.time + seconds)
        if row.is_extended and min(ours.delays) > stated[1]:  # the longer extension counts
            both = (min(own, by + extension) for own in ours.delays for by in stated)
            return replace(ours, delays=tuple(both), doubt=Hold.DUE_DATES_DIFFER)
        if ours.doubt is Hold.ZONE_UNKNOWN and min(ours.delays) <= stated[0] <= max(ours.delays):
            return replace(ours, delays=stated)
        return replace(ours, delays=(*ours.delays, *stated), doubt=Hold.DUE_DATES_DIFFER)
