"""Turn a class's facts into the standing of each piece of work."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime, tzinfo
from functools import cache, cached_property

from autograder.grading.model import Hold, Note, Record
from autograder.grading.standing.facts import (
    ClassFacts,
    DraftRule,
    Extension,
    Fact,
    GivenTime,
    RosterRows,
    WorkKey,
)
from autograder.grading.standing.lateness import Lateness, LessonLateness
from autograder.grading.standing.lesson_rosters import Rosters, Uploads, numbering
from autograder.grading.standing.ownership import Group, Ownership, Party
from autograder.lms.model import Origin, Placement

MISPLACED = Note(
    "it came in the download of another lesson, so it may be the wrong file", "attention", False
)


@dataclass(frozen=True)
class Standing:
    """All that is known of a piece of work, apart from its score."""

    origin: Origin = Origin()
    name: str = ""
    has_full_name: bool = True
    placement: Placement = Placement()
    rows: frozenset[tuple[str, str]] = frozenset()  # whom it counts for: a numbering and a key
    lateness: Lateness = Lateness()
    holds: tuple[Hold, ...] = ()  # apart from any that the penalty decides
    notes: tuple[Note, ...] = ()
    is_deleted: bool = False


class Standings:
    """Look up a `Standing` by lesson and student. Each depends on the arguments alone.

    `due` is by lesson, in UTC. `zone` is the class's, for the times that name none.
    """

    def __init__(
        self, facts: ClassFacts, due: dict[str, datetime | None], zone: tzinfo | None
    ) -> None:
        self.facts, self.due, self.zone = facts, due, zone
        self.uploads: Uploads = defaultdict(dict)
        for (lesson, student), hand_in in facts.work.items():
            self.uploads[lesson][student] = hand_in.origin
        tables = [fact for fact in facts.told if isinstance(fact, RosterRows)]
        self.rosters = Rosters(tables, self.uploads)
        self._ownership = Ownership(facts, self.rosters)
        self._lateness, self._known = cache(self._lesson), cache(self._standing)
        rules = (fact for fact in facts.told if isinstance(fact, DraftRule))
        self._drafts_count = {rule.lesson: rule.drafts_count for rule in rules}

    def __getitem__(self, key: WorkKey) -> Standing:
        return self._known(*key)

    def of(self, record: Record) -> Standing:
        return self[record.lesson, record.student.id]

    def roster_keys(self, record: Record, lms: str) -> set[str]:
        """The keys of the rows that the work counts for, in this LMS's roster."""
        numbers = numbering(lms, record.lesson)
        return {key for own, key in self.of(record).rows if own == numbers}

    def name_of(self, student: str) -> str:
        """For nbgrader's list of students, which has one name for the whole term."""
        typed, person = self.facts.students.get(student), self._ownership.people.by_id.get(student)
        commonest = self._names_in_files[student].most_common(1)
        return (typed and typed.name) or (person and person.name) or "".join(dict(commonest))

    def meant_by(self, fact: Extension | GivenTime) -> dict[str, list[str]]:
        """Each student or group that the fact may be for, with the ids of their work."""
        parties, meant = self._ownership.meant_by(fact), {}
        for party in parties:
            own = self._counting_work.get((fact.lesson, party), [])
            meant[own[0] if own and len(parties) == 1 else party.label] = own
        return meant

    @cached_property
    def _counting_work(self) -> dict[tuple[str, Party], list[str]]:
        found = defaultdict(list)
        for lesson, own in self._ownership.work.items():
            for work in (work for work in own.values() if work.counts_for):
                for party in work.parties:
                    found[lesson, party].append(work.student)
        return found

    @cached_property
    def _names_in_files(self) -> defaultdict[str, Counter[str]]:
        names: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for (_, student), hand_in in sorted(self.facts.work.items(), reverse=True):
            names[student].update(filter(None, [hand_in.origin.name]))
        return names

    def _lesson(self, lesson: str) -> LessonLateness:
        told: list[Fact] = [fact for fact in self.facts.told if fact.lesson == lesson]
        due = self.due.get(lesson)
        return LessonLateness(lesson, told, self._ownership, self.rosters, due, self.zone)

    def _standing(self, lesson: str, student: str) -> Standing:
        if not (work := self._ownership.work[lesson].get(student)):
            return Standing()
        lateness, origin, party = self._lateness(lesson).of(work), work.origin, work.party
        holds, notes = [work.hold] if work.hold else [], [MISPLACED] if origin.misplaced else []
        if lateness.is_draft and not self._drafts_count.get(lesson):
            holds.append(Hold.DRAFT)
        if lateness.has_newer_attempt:
            holds.append(Hold.NEWER_ATTEMPT)
        if work.hold is Hold.DUPLICATE:
            rivals = [r.student for r in work.rivals if r.counts_for]
            notes.append(Note(f"{' and '.join(rivals)} may be the same student's", "remark", False))
        typed = self.facts.students.get(work.student)
        if isinstance(party, Group):
            name = party.label if work.placement.key else (typed and typed.name) or party.label
        else:
            name = (typed and typed.name) or party.name or origin.name or self.name_of(work.student)
        is_from_a_file = name in self._names_in_files[work.student]
        keys = (key for person in work.counts_for for key in person.keys.items())
        return Standing(
            origin,
            name,
            not (is_from_a_file and name.islower() and name.isalnum()),
            work.placement,
            frozenset(key for key in keys if key[0] in self.rosters.tables),
            lateness,
            tuple(holds),
            tuple(notes),
            work.hand_in.is_deleted,
        )
