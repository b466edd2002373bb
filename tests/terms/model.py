"""A synthetic term, and the grades that it should end with. It uses nothing of the course's.

The model sees each kind of fact apart from the others, so it can't depend on how they are mixed.
"""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import count
from math import ceil

DUE = datetime(2026, 2, 15, 17)  # in UTC
ZONES = {"Europe/Berlin": 1, "America/Chicago": -6}
NAMES = "Ada Roy", "Bo Li", "Cy Ng", "Di Fox", "Émile O'Néil", "Flo Paz"
HOURS_LATE = -50, -20, -3, -0.5, 3, 20, 30, 53
DOWNLOADED, RESUBMITTED = DUE + timedelta(hours=55), DUE + timedelta(hours=80)
IN_MOODLE = "draft", "extended", "resubmitted", "reopened"  # nobody downloads that resubmission
HELD = "held"


@dataclass(frozen=True)
class Person:
    name: str
    number: int

    @property
    def login(self):
        return f"user{self.number}"


@dataclass(frozen=True)
class File:
    signature: int
    score: int  # of 10, for its code
    time: datetime | None = None
    sender: Person | None = None


@dataclass(eq=False)
class Party:
    """A student or a group, with all that the instructor is told of their work in one lesson."""

    members: list[Person]
    group: str
    attempts: list[File]
    correction: File | None = None
    duplicate: File | None = None  # e-mailed, and named after their login
    deleted: str = ""  # "download" or "duplicate"
    given_time: datetime | None = None
    time_edit: str = ""  # the time is typed into timestamp.txt, with a "zone" or "no zone"
    in_moodle: str = ""  # one of IN_MOODLE, in the last worksheet
    mark: int | None = 0  # of 2. None waits for a marker, and 0 is for a blank answer

    @property
    def files(self):
        """Those that are in submitted/ at the end."""
        own = [] if self.deleted == "download" else [self.correction or self.attempts[-1]]
        return own + ([self.duplicate] if self.duplicate and self.deleted != "duplicate" else [])


@dataclass
class Lesson:
    name: str
    parties: list[Party]
    extensions: list[tuple[Person | Party, float]] = field(default_factory=list)
    has_first_worksheet: bool = False
    drafts_count: bool = False


@dataclass
class Term:
    lms: str  # "" for plain folders
    people: list[Person]
    lessons: list[Lesson]
    penalty: str
    zone: str
    zone_is_set: bool
    has_student_numbers: bool  # in Brightspace's names

    def has_namesake(self, person):
        return sum(other.name == person.name for other in self.people) > 1


def random_term(chance):
    lms = chance.choice(["canvas", "canvas", "moodle", "moodle", "blackboard", "brightspace", ""])
    names = chance.sample(NAMES, 4)
    names += names[:1] if chance.random() < 0.5 else []
    people = [Person(name, number) for number, name in enumerate(chance.sample(names, len(names)))]
    penalty = chance.choice(["10%", "10%", "10%", "zero", "none"])
    flags = chance.random() < 0.75, chance.random() < 0.7
    term = Term(lms, people, [], penalty, chance.choice(list(ZONES)), *flags)
    for name in ["first", "second"][: chance.choice([1, 1, 1, 2])]:
        term.lessons.append(_random_lesson(chance, term, name))
    return term


def _random_lesson(chance, term, name):
    signatures, people = count(), chance.sample(term.people, len(term.people))
    in_groups = term.lms in ("canvas", "moodle") and chance.random() < 0.5
    teams = [people[:2], people[2:]] if in_groups else [[person] for person in people[:4]]

    def file(time=None, sender=None):
        return File(next(signatures), chance.choice([10, 10, 6, 4]), time, sender)

    def times(number):
        hours = sorted(chance.sample(HOURS_LATE, number))
        return [DUE + timedelta(hours=h, minutes=chance.randrange(1, 20)) for h in hours]

    lesson = Lesson(name, [], [], chance.random() < 0.6, chance.random() < 0.2)
    for members, group in zip(teams, ["Team Red", "Blue", "", ""], strict=False):
        attempts = [file(time, chance.choice(members)) for time in times(chance.choice([1, 1, 2]))]
        party = Party(members, group if in_groups else "", attempts)
        lesson.parties.append(party)
        party.correction = file() if chance.random() < 0.25 else None
        # A time is for the attempt that the instructor had in hand, so that order does matter.
        if not attempts[1:] and chance.random() < (0.6 if term.lms == "canvas" else 0.3):
            party.given_time = attempts[0].time if chance.random() < 0.7 else times(1)[0]
        is_known = term.lms != "brightspace" or not term.has_namesake(members[0])
        if term.lms not in ("blackboard", "") and is_known and chance.random() < 0.2:
            party.duplicate = file(sender=chance.choice(members))
            party.deleted = chance.choice(["", "duplicate", "" if in_groups else "download"])
        elif term.lms == "moodle" and chance.random() < 0.5:
            party.in_moodle = chance.choice(IN_MOODLE[: 5 - len(attempts)])
        if party.given_time and not party.duplicate:
            party.time_edit = chance.choice(["", "", "", "zone", "no zone"])
        if not party.duplicate:
            party.mark = chance.choice([0, 0, 0, 2, None])
    for _ in range(chance.randrange(4)):
        who = chance.choice([*term.people, *(lesson.parties if in_groups else [])])
        lesson.extensions.append((who, chance.choice([0, 0.5, 1, 2, 3])))
    return lesson


def extension(lesson, party):
    """In days. A group's replaces all that came before it, and then the longest counts."""
    granted = {}
    for who, days in lesson.extensions:
        if who is party:
            granted = {party: days}
        elif who in party.members:
            granted[who] = days
    return max(granted.values(), default=0)


def expected(term, lesson, party):
    """The party's final total, or HELD."""
    is_unclear = term.lms == "brightspace" and not term.has_student_numbers
    is_draft = party.in_moodle == "draft" and not lesson.drafts_count
    if party.files[1:] or party.mark is None or is_draft:
        return HELD
    if party.in_moodle == "resubmitted" and not party.given_time:
        return HELD
    if is_unclear and term.has_namesake(party.members[0]):
        return HELD
    score, totals = party.files[0].score + party.mark, set()
    for hours in _hours_late(term, lesson, party):
        days = max(0, ceil(hours / 24 - extension(lesson, party)))
        share = {"none": 0, "zero": min(days, 1), "10%": min(days / 10, 1)}[term.penalty]
        totals.add(round(score * (1 - share), 2))
    return HELD if len(totals) > 1 else totals.pop()


def _hours_late(term, lesson, party):
    """The least and the most that fit what the instructor has been told."""
    hours = ((party.given_time or party.attempts[-1].time) - DUE) / timedelta(hours=1)
    if party.in_moodle == "extended":
        return [0]
    if party.time_edit:  # with no zone it may be the class's time, though nbgrader's is UTC
        is_local = party.time_edit == "no zone" and term.zone_is_set
        return [hours, hours + is_local * ZONES[term.zone]]
    if party.given_time or term.lms in ("blackboard", "brightspace"):
        on_the_clock = hours + ZONES[term.zone]
        return [hours] if term.zone_is_set else [on_the_clock - 14, on_the_clock + 12]
    if term.lms == "canvas" and hours > 0:
        return [0.001, 10_000]
    if party.in_moodle == "reopened" and not lesson.has_first_worksheet:
        return [0, 10_000]
    return [hours]
