"""The things that a class can be told. Each is kept as it was given, and never amended."""

from dataclasses import dataclass, field
from datetime import UTC, datetime

from autograder.grading.model import Student
from autograder.lms.model import Origin, RosterEntry
from autograder.lms.times import Time

WorkKey = tuple[str, str]  # a lesson, and a student's id


def now() -> str:
    return datetime.now(UTC).isoformat()


@dataclass(frozen=True)
class Extension:
    lesson: str
    who: str  # as it was typed
    days: float


@dataclass(frozen=True)
class GivenTime:
    """When work was handed in, according to the instructor."""

    lesson: str
    who: tuple[str, ...]  # each name or id that it was given under
    time: Time | None  # None takes the work's time away
    given: str = field(default_factory=now, compare=False)
    is_edit: bool = False  # of one id's timestamp.txt, so it dates no other work of that student
    is_unclear: bool = False  # an edit that isn't a time. It lasts while the file says so


@dataclass(frozen=True)
class RosterRows:
    """The people in a gradebook, a worksheet or a file of groups."""

    lms: str
    rows: tuple[RosterEntry, ...]
    lesson: str = ""  # that it was given for; a gradebook is for all
    is_groups: bool = False
    saved: int = 0  # a worksheet file's own date, which tells two downloads of it apart
    given: str = field(default_factory=now, compare=False)


@dataclass(frozen=True)
class DraftRule:
    lesson: str
    drafts_count: bool


Fact = Extension | GivenTime | RosterRows | DraftRule


@dataclass(frozen=True)
class HandIn:
    """One student id's work in one lesson."""

    origin: Origin
    is_deleted: bool = False  # it was graded, and has since been taken out of submitted/


@dataclass(frozen=True)
class ClassFacts:
    work: dict[WorkKey, HandIn]
    told: list[Fact]  # in the order in which they were last given
    students: dict[str, Student]  # with the names and addresses typed into Manage Students


def with_facts(old: list[Fact], new: list[Fact]) -> list[Fact]:
    """A fact that is given again moves to the end."""
    facts = {fact: fact for fact in old}
    for fact in new:
        facts.pop(fact, None)
        facts[fact] = fact
    return list(facts)
