"""Join rosters' rows, uploads and student ids into people, and find them by what they're called."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from autograder.lms.spelling import login_key, name_key, name_keys


@dataclass(eq=False)
class Person:
    label: str  # tells them from a namesake, in a message
    name: str = ""  # as a roster spells it
    keys: dict[str, str] = field(default_factory=dict)  # their number in each numbering
    has_login: bool = False
    may_be: tuple["Person", ...] = ()  # if several others fit, and nothing says which is meant


@dataclass(frozen=True)
class Mention:
    """What one row, one upload or one student id says of somebody."""

    numbering: str = ""
    key: str = ""
    student: str = ""  # an id in submitted/
    logins: tuple[str, ...] = ()
    names: tuple[str, ...] = ()  # the first is the surest
    needs_match: bool = False  # it has no key that a roster could list


class People:
    """A mention joins the one person who fits it best: by key, by id, by login and last by name."""

    def __init__(self) -> None:
        self.by_key: dict[tuple[str, str], Person] = {}
        self.by_id: dict[str, Person] = {}
        self._by_login: defaultdict[str, dict[Person, None]] = defaultdict(dict)
        self._by_name: defaultdict[str, dict[Person, None]] = defaultdict(dict)

    def add(self, mentions: list[Mention]) -> list[Person]:
        """Return each mention's person. A name that several keys share identifies nobody."""
        uses = Counter(name_key(m.names[0]) for m in mentions if m.key and m.names)
        shared = {name for name, count in uses.items() if count > 1}
        return [self._add(mention, shared) for mention in mentions]

    def called(self, text: str) -> list[Person]:
        """Those with this id, else those with this login or address, else those with this name."""
        if text in self.by_id:
            return [self.by_id[text]]
        return list(self._by_login.get(login_key(text), ())) or self.named(text)

    def named(self, name: str) -> list[Person]:
        return list({p: None for key in name_keys(name) for p in self._by_name.get(key, ())})

    def _add(self, mention: Mention, shared_names: set[str]) -> Person:
        person = self.by_key.get((mention.numbering, mention.key))
        person = person or self._match(mention, shared_names)
        if mention.key:
            person.keys[mention.numbering] = mention.key
            self.by_key[mention.numbering, mention.key] = person
        if mention.student:
            person.label = mention.student
            self.by_id.setdefault(mention.student, person)
        for login in mention.logins:
            person.has_login = True
            for spelling in {login_key(login), login_key(login.partition("@")[0])} - {""}:
                self._by_login[spelling][person] = None
        for key in filter(None, map(name_key, (*mention.names, mention.student))):
            self._by_name[key][person] = None
        return person

    def _match(self, mention: Mention, shared_names: set[str]) -> Person:
        def free(people: Iterable[Person]) -> list[Person]:
            """Two ids are one person only if an LMS says so, and two keys never are."""
            return [p for p in people if p.keys and mention.numbering not in p.keys]

        known = self.by_id.get(mention.student)
        if known and mention.numbering not in known.keys:
            return known
        fits, is_proof = list[Person](), True
        for login in (*mention.logins, mention.student if mention.needs_match else ""):
            fits = fits or free(self._by_login.get(login_key(login), ()))
        for name in mention.names:
            if not fits and (fits := free(self.named(name))):
                is_proof = name_key(name) not in shared_names
        if len(fits) == 1 and is_proof:
            return fits[0]
        label = f"{''.join(mention.names[:1])} ({mention.key})".strip()
        return Person(label, may_be=tuple(fits) if mention.needs_match else ())
