"""Give each piece of work its people, and say which work counts for each person."""

from collections import defaultdict
from dataclasses import dataclass, field

from autograder.grading.intake.folder_names import without_labels
from autograder.grading.model import Hold, Student
from autograder.grading.standing.facts import ClassFacts, Extension, GivenTime, HandIn, WorkKey
from autograder.grading.standing.lesson_rosters import Rosters, numbering
from autograder.lms.model import Origin, Placement, RosterEntry
from autograder.lms.moodle import BLIND_NAME
from autograder.lms.people import Mention, People, Person
from autograder.lms.spelling import group_key
from autograder.lms.systems import SYSTEMS


@dataclass(eq=False)
class Group:
    """A group, in one lesson."""

    label: str
    members: dict[Person, None] = field(default_factory=dict)


Party = Person | Group


@dataclass(eq=False)
class OwnedWork:
    student: str
    hand_in: HandIn
    party: Party
    placement: Placement
    counts_for: list[Person] = field(default_factory=list)
    rivals: dict["OwnedWork", None] = field(default_factory=dict)  # other work of its people
    hold: Hold | None = None

    @property
    def origin(self) -> Origin:
        return self.hand_in.origin

    @property
    def people(self) -> list[Person]:
        return list(self.party.members) if isinstance(self.party, Group) else [self.party]

    @property
    def parties(self) -> list[Party]:
        """All who can be given time for it."""
        return [self.party, *self.people] if isinstance(self.party, Group) else [self.party]


class Ownership:
    def __init__(self, facts: ClassFacts, rosters: Rosters) -> None:
        self.people, self._facts, self._rosters = People(), facts, rosters
        self.work: defaultdict[str, dict[str, OwnedWork]] = defaultdict(dict)  # by lesson and id
        self._groups: dict[tuple[str, str], Group] = {}  # by lesson and `group_key`
        downloads: defaultdict[tuple[str, str], dict[str, Origin]] = defaultdict(dict)
        for (lesson, student), hand_in in sorted(facts.work.items()):
            if hand_in.origin.lms in SYSTEMS:
                downloads[hand_in.origin.lms, lesson][student] = hand_in.origin
        # The surest mentions come first, and the doubtful ones are then matched against them.
        for lms, lesson in downloads:
            self._list(numbering(lms, lesson), list(rosters.members(lms, lesson)))
        for numbers in sorted(rosters.tables):
            self._list(numbers, list(rosters.listed(numbers).values()))
        for lms, lesson in sorted(downloads, key=lambda key: numbering(*key) not in rosters.tables):
            self._add_download(lms, lesson, downloads[lms, lesson])
        others = [key for key in sorted(facts.work) if key[1] not in self.work[key[0]]]
        group_ids = {id for own in self.work.values() for id in own} - self.people.by_id.keys()
        ids = {student for _, student in others} | facts.students.keys() - group_ids
        stray_names = {key[1]: facts.work[key].origin.name for key in others}
        self.people.add([self._id_mention(id, stray_names.get(id, "")) for id in sorted(ids)])
        for lesson, student in others:
            self._own((lesson, student), self.people.by_id[student], Placement())
        for own in self.work.values():
            _decide_what_counts(list(own.values()))

    def meant_by(self, fact: Extension | GivenTime) -> list[Party]:
        """Whom the instructor may mean. Of several names for one student, the clearest counts."""
        names = [fact.who] if isinstance(fact, Extension) else fact.who
        fits = (self._called(fact.lesson, name) for name in names)
        return min(filter(None, fits), key=len, default=[])

    def _called(self, lesson: str, text: str) -> list[Party]:
        if work := self.work[lesson].get(text):
            return [work.party]
        if group := self._groups.get((lesson, group_key(text))):
            return [group]
        numbered = (self.people.by_key.get((numbering(lms, lesson), text)) for lms in SYSTEMS)
        found = self.people.called(text) or list(filter(None, numbered))
        # Moodle gives a namesake a new id in each lesson, and only an address links the two.
        if text in self.people.by_id and not found[0].has_login:
            ids = (own[text].origin for own in self.work.values() if text in own)
            names = {o.name for o in ids if o.lms and numbering(o.lms, lesson) != o.lms}
            namesakes = [person for name in sorted(names) for person in self.people.named(name)]
            if not any(found[0] is work.party for work in self.work[lesson].values()):
                found = namesakes or found
        return list(found)

    def _list(self, numbers: str, rows: list[RosterEntry]) -> None:
        mentions = [Mention(numbers, row.key, "", row.logins, (row.name,)) for row in rows]
        for row, person in zip(rows, self.people.add(mentions), strict=True):
            person.name = row.name if row.name and "\ufffd" not in row.name else person.name

    def _add_download(self, name: str, lesson: str, uploads: dict[str, Origin]) -> None:
        lms, numbers = SYSTEMS[name], numbering(name, lesson)
        rows, mentions = self._rosters.rows(name, lesson), {}
        placed = lms.place(uploads, rows)
        for student, origin in uploads.items():
            own = placed.get(student)
            if own is None and origin.stray:  # its number is another assignment's
                continue
            own = placed.setdefault(student, Placement(f"#{student}" if rows else origin.key))
            if own.key or not own.group:
                typed = self._facts.students.get(student, Student(student))
                sender = origin.name if origin.name != BLIND_NAME and not own.group else ""
                lasting_key = own.key if numbers == name and lms.lists_senders else ""
                mentions[student] = Mention(
                    numbers if lms.lists_senders else f"{name} files",
                    own.key or "#",
                    student,
                    _filled(typed.email, origin.student_number, lasting_key),
                    _filled(typed.name, sender, sender and f"{sender} {student}"),
                    needs_match=not lms.lists_senders,
                )
        senders = dict(zip(mentions, self.people.add(list(mentions.values())), strict=True))
        for student, own in placed.items():
            party: Party | None = senders.get(student)
            if own.group:
                group = self._groups.setdefault((lesson, group_key(own.group)), Group(own.group))
                members = [party, *(self.people.by_key[numbers, key] for key in own.members)]
                group.members |= {member: None for member in members if isinstance(member, Person)}
                party = group
            if party:
                self._own((lesson, student), party, own)

    def _id_mention(self, student: str, name: str) -> Mention:
        """An id that no LMS gave is the name of a folder or a file, so it may be anything."""
        typed = self._facts.students.get(student, Student(student))
        own = () if student in self.people.by_id else (name, student, without_labels(student))
        names = _filled(typed.name, *own, typed.name and f"{typed.name} {student}")
        return Mention("", "", student, _filled(typed.email), names, needs_match=True)

    def _own(self, key: WorkKey, party: Party, placement: Placement) -> None:
        lesson, student = key
        self.work[lesson][student] = OwnedWork(student, self._facts.work[key], party, placement)


def _filled(*texts: str) -> tuple[str, ...]:
    return tuple(filter(None, texts))


def _decide_what_counts(lesson: list[OwnedWork]) -> None:
    """A group's latest file counts, and deleted work gives way. Nothing chooses among the rest."""

    def rank(work: OwnedWork) -> tuple[bool, int]:
        return not work.hand_in.is_deleted, work.origin.serial

    claims: defaultdict[Person, list[OwnedWork]] = defaultdict(list)
    for work in lesson:
        for person in work.people:
            for claimed in person, *person.may_be:
                claims[claimed].append(work)
    for work in lesson:
        work.rivals = {r: None for p in work.people for r in claims[p] if r is not work}
        is_group = isinstance(work.party, Group)
        if any(is_group and r.party is work.party and rank(r) > rank(work) for r in work.rivals):
            work.hold = Hold.REPLACED if work.hand_in.is_deleted else Hold.SUPERSEDED
    for person, own in claims.items():
        own = [work for work in own if work.hold not in (Hold.REPLACED, Hold.SUPERSEDED)]
        own = [work for work in own if not work.hand_in.is_deleted] or own
        for work in (work for work in own if person in work.people):
            work.counts_for.append(person)
            if person.may_be:
                work.hold = Hold.STUDENT_UNCLEAR
            elif own[1:]:
                work.hold = Hold.DUPLICATE
    for work in lesson:
        if not work.counts_for:
            work.hold = work.hold or Hold.REPLACED
