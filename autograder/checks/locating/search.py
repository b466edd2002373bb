"""Try edits of an answer until some put it right. What is right is for the `Trials` to say."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple, Protocol

from autograder.checks.locating.edits import Edit, Kind, edits
from autograder.checks.locating.scope import Scope
from autograder.checks.source import Definition, Line

BATCH = 16
FIRST_LEADS, MOST_LEADS = 2, 6
# As in `rows.extend(map(float, rows))`, which fills the memory where no guard can see it.
_FEEDS_ITSELF = re.compile(r"\b(\w+)(\.extend\(| *\+=).*\b(map|zip|enumerate|filter)\(.*\b\1\b")
Tiers = Sequence[Sequence[Kind]]


class Trials(Protocol):
    def has_time(self) -> bool: ...

    def screen(self, edits: list[Edit]) -> list[float]:
        """On one failing input: 1 if an edit passes, 0 if it does no better, or how near it is."""

    def confirm(self, edit: Edit, nearness: float) -> float:
        """On every input: 1 if it puts all right, less if it cures one fault of several, or 0."""


class Cure(NamedTuple):
    edits: list[Edit]  # any one will do: one for each line, the likeliest first
    is_whole: bool  # or else a second fault is left


def find_cure(scopes: list[Scope], trials: Trials, tiers: Tiers) -> Cure | None:
    """Try edits in rounds until one cures the answer. The last tier is a last resort."""
    search = _Search(scopes, trials)
    likely, unlikely = [*chain(*(tiers[:-1] or tiers))], tiers[-1]
    rounds = [
        edits(likely, scopes),  # all of them, to find each line that could make up for another
        edits(likely, scopes, sound=True),
        edits(unlikely, scopes),
        search.second_edits(likely, FIRST_LEADS),
        search.second_edits([*likely, *unlikely], MOST_LEADS),
    ]
    for candidates in rounds:
        search.try_all(candidates)
        if search.best == 1:
            break
    return search.cure()


class _Search:
    def __init__(self, scopes: list[Scope], trials: Trials) -> None:
        self._scopes, self._trials = scopes, trials
        self._tried = {scope.definition.text for scope in scopes}
        self._proven: dict[Line, tuple[float, Edit]] = {}
        self._leads: dict[Edit, float] = {}  # edits that bring the result nearer
        self.best = 0.0

    def try_all(self, candidates: Iterable[Edit]) -> None:
        fresh = filter(self._is_worth_trying, candidates)
        while self._trials.has_time() and (batch := list(islice(fresh, BATCH))):
            for edit, nearness in zip(batch, self._trials.screen(batch), strict=False):
                if nearness and not edit.after:
                    self._leads[edit] = nearness
                if nearness == 1 or (nearness and not edit.after):
                    self._confirm(edit, nearness)
                if self.best == 1 and edit.after:
                    return

    def _is_worth_trying(self, edit: Edit) -> bool:
        is_new = edit.text not in self._tried and not _FEEDS_ITSELF.search(edit.text)
        self._tried.add(edit.text)
        return is_new and self._share(edit) < 1

    def _share(self, edit: Edit) -> float:
        return self._proven.get((edit.after or edit).line, (0.0, None))[0]

    def _confirm(self, edit: Edit, nearness: float) -> None:
        if self._share(edit) < nearness:
            share = self._trials.confirm(edit, nearness)
            if share > self._share(edit):
                self._proven[(edit.after or edit).line] = share, edit
                self.best = max(self.best, share)

    def second_edits(self, kinds: Sequence[Kind], most: int) -> Iterator[Edit]:
        # An edit that cures one fault for certain needs no second one to bear it out.
        if not self.best:
            alike = {(edit.line, near): edit for edit, near in reversed(self._leads.items())}
            leads = [edit for edit in self._leads if edit in alike.values()]
            for lead in sorted(leads, key=lambda edit: -self._leads[edit])[:most]:
                yield from self._after(lead, kinds)

    def _after(self, first: Edit, kinds: Sequence[Kind]) -> Iterator[Edit]:
        try:
            edited = Definition(first.definition.first, first.text)
        except SyntaxError:
            return
        scope = replace(self._scopes[first.place], definition=edited, cleared=())
        yield from (replace(edit, after=first) for edit in edits(kinds, [scope]))

    def cure(self) -> Cure | None:
        found = [edit for share, edit in self._proven.values() if share == self.best]
        return Cure(found, self.best == 1) if found else None
