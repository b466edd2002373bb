"""Try edits of an answer until one puts it right, within a budget."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import islice

from autograder.checks.catalogue import draw_cases
from autograder.checks.comparing import has_right_form, wrong_parts
from autograder.checks.locating.edits import (
    COMMON,
    PLAUSIBLE,
    REPEATED,
    TIERS,
    UNLIKE_VARIABLE,
    VARIABLE,
    Edit,
    Kind,
    edits,
)
from autograder.checks.locating.rules import in_place, rewriting
from autograder.checks.locating.scope import Scope, is_large_integer
from autograder.checks.locating.slicing import statements_by_part, unrelated_to
from autograder.checks.model import Attempt, Case
from autograder.checks.source import Definition, Line, Source
from autograder.checks.trying import MOST_STEPS, Answer, Trace

# The budget is in units of about a microsecond, but it is counted, not timed, so that the outcome
# is the same on any machine. The limit in seconds is only for work that the count doesn't see.
BUDGET, THOROUGH_BUDGET = 55_000, 200_000
MOST_SECONDS, THOROUGH_SECONDS = 0.35, 1.0
OVERDRAFT = 100_000  # for finishing a proof, so that what was spent on it isn't wasted
COST_OF_AN_EDIT, COST_OF_A_CHARACTER, COST_OF_A_STEP = 120, 0.5, 2
BATCH = 24
MOST_LEADS = 4
# As in `rows.extend(map(float, rows))`, which fills the memory where no guard can see it.
_FEEDS_ITSELF = re.compile(r"\b(\w+)(\.extend\(| *\+=).*\b(map|zip|enumerate|filter)\(.*\b\1\b")


class Extent(IntEnum):
    """How much an edit puts right."""

    NOTHING = 0
    ONE_PART = 1  # of a result in several parts: the first that was wrong
    ORDINARY_CASES = 2
    ONE_QUALITY = 3  # the one that is being checked
    EVERYTHING = 4


@dataclass(frozen=True)
class Repair:
    edits: list[Edit]  # any one will do; the likeliest is first
    extent: Extent
    shown: Attempt  # a failure that the edits cure
    part: str = ""  # the one that is put right


def find_repair(answer: Answer, attempts: list[Attempt], thorough: bool) -> Repair | None:
    search = _Search(answer, attempts, thorough)
    trace = answer.trace(search.first.case)
    if trace is None or _has_large_integer(answer.source):
        return None
    scopes, best = search.scopes(trace), None
    most_steps = max(2000, 5 * trace.steps)
    # With no expected value, the form of a result can't be told from its values.
    futile = ("values" if search.faulty else "") if search.misshapen else "form"
    rounds = [edits([kind for kind in tier if kind.cures != futile], scopes) for tier in TIERS]
    for candidates in [*rounds, search.second_edits(scopes)]:
        found = search.repair(candidates, most_steps)
        if found and (best is None or found.extent > best.extent):
            best = found
        if best and best.extent == Extent.EVERYTHING:
            break
    return best and search.with_rivals(best, scopes, most_steps)


def try_rewrites(
    answer: Answer, attempts: list[Attempt], rewrites: Sequence[tuple[str, str]]
) -> Repair | None:
    """Try just these edits, each a pattern and its replacement."""
    search = _Search(answer, attempts, thorough=True)
    kind = Kind("", "", in_place(rewriting(*rewrites)))
    return search.repair(edits([kind], search.scopes(None)), 50 * MOST_STEPS)


def _has_large_integer(source: Source) -> bool:
    """An edit could make it the size of an array."""
    bodies = (statement for definition in source.definitions for statement in definition.tree.body)
    return any(is_large_integer(node) for body in bodies for node in ast.walk(body))


class _Search:
    def __init__(self, answer: Answer, attempts: list[Attempt], thorough: bool) -> None:
        self.answer = answer
        self.before = {a.case: a for a in attempts if not a.case.clue}
        failed = [attempt for attempt in self.before.values() if not attempt.passed]
        self.first = min(failed or attempts, key=lambda a: (a.right, bool(a.case.about)))
        # An answer that also changes its arguments has two mistakes, and an edit mends only one.
        self.may_change = any(a.changed for a in failed) and not all(a.right for a in failed)
        self.misshapen = not has_right_form(self.first)
        self.faulty = wrong_parts(self.first.parts, self.first.case)
        self.budget: float = THOROUGH_BUDGET if thorough else BUDGET
        self.seconds = THOROUGH_SECONDS if thorough else MOST_SECONDS
        self.leads: list[Edit] = []  # edits that give a result its right form, if not its values
        self.tried = {definition.text for definition in answer.source.definitions}

    def scopes(self, trace: Trace | None) -> list[Scope]:
        definitions = self.answer.source.definitions
        scopes = [Scope(i, d, trace, self._cleared(d, trace)) for i, d in enumerate(definitions)]
        outside = self.first.outside_data + self.first.outside_numbers
        if self.first.unused:  # which may be a function, with one of the notebook's in its place
            outside += tuple(helper.tree.name for helper in definitions[1:])
        own = [replace(scope, cases=list(self.before), outside=outside) for scope in scopes[:1]]
        return own + scopes[1:]

    def _cleared(self, definition: Definition, trace: Trace | None) -> set[ast.AST]:
        """The statements that didn't run, or that have no bearing on what first goes wrong."""
        if trace is None:
            return set()
        statements = (node for node in definition.parents if isinstance(node, ast.stmt))
        cleared: set[ast.AST] = {s for s in statements if not definition.covers(s, trace.ran)}
        if self.first.error and len(self.answer.source.definitions) == 1:
            cleared |= unrelated_to(definition, self.first.error.lines)
        slices = statements_by_part(definition, list(self.first.parts))
        if slices and self.faulty and definition is self.answer.source.definitions[0]:
            sound = slices.keys() - {
                part for a in self.before.values() for part in wrong_parts(a.parts, a.case)
            }
            faulty = slices[self.faulty[0]]
            for part, lines in slices.items():
                # A part that is made from the faulty one, as by `argmin`, may be right by luck.
                cleared |= lines if part in sound and not faulty <= lines else lines - faulty
        return cleared

    def second_edits(self, scopes: list[Scope]) -> Iterator[Edit]:
        """Edits on top of a first one that could be half of the cure."""
        pairs = [(first, REPEATED) for first in edits(REPEATED, scopes)]
        leads = [lead for lead in self.leads if lead.kind in PLAUSIBLE]
        pairs += [(first, PLAUSIBLE) for first in leads[:MOST_LEADS]]
        pairs += [(first, REPEATED + COMMON) for first in edits(COMMON, scopes)]
        for first, kinds in pairs:
            if first.text.count("\n") == first.definition.text.count("\n"):
                edited = Definition(first.definition.first, first.text)
                scope = replace(scopes[first.place], definition=edited, cleared=())
                yield from (replace(edit, after=first) for edit in edits(kinds, [scope]))

    def with_rivals(self, repair: Repair, scopes: list[Scope], most_steps: int) -> Repair:
        """A variable that had to be altered may be sound, and only the wrong one to use later."""
        uses = repair.edits[0].later_uses()
        candidates = edits([VARIABLE, UNLIKE_VARIABLE], scopes) if uses else []
        rival = self.repair((edit for edit in candidates if edit.node in uses), most_steps)
        if rival is None or rival.extent < repair.extent:
            return repair
        return replace(repair, edits=repair.edits + rival.edits)

    def repair(self, candidates: Iterable[Edit], most_steps: int) -> Repair | None:
        proven: dict[Line, tuple[Extent, Edit]] = {}  # one edit for each line is enough

        def adds_to_proven(edit: Edit, extent: Extent = Extent.EVERYTHING) -> bool:
            return not proven or edit.line not in proven or extent > proven[edit.line][0]

        fresh = filter(adds_to_proven, self._untried(candidates))
        while self._has_budget() and (batch := list(islice(fresh, BATCH))):
            attempts = self._tried(batch, self.first.case, most_steps)
            for edit, attempt in zip(batch, attempts, strict=False):
                if self.misshapen and not edit.after and has_right_form(attempt):
                    self.leads.append(edit)
                extent = self._extent(attempt)
                if extent and adds_to_proven(edit, extent):
                    extent = min(extent, self._confirmed(edit, max(most_steps, MOST_STEPS)))
                if extent and adds_to_proven(edit, extent):
                    proven[edit.line] = extent, edit
            if any(extent == Extent.EVERYTHING and edit.after for extent, edit in proven.values()):
                break
        if not proven:
            return None
        best = max(extent for extent, _ in proven.values())
        cures = [edit for extent, edit in proven.values() if extent == best]
        return Repair(cures, best, self.first, self.faulty[0] if best == Extent.ONE_PART else "")

    def _has_budget(self) -> bool:
        return self.budget > 0 and self.seconds > 0

    def _untried(self, candidates: Iterable[Edit]) -> Iterator[Edit]:
        for edit in candidates:
            if edit.text not in self.tried and not _FEEDS_ITSELF.search(edit.text):
                self.tried.add(edit.text)
                yield edit

    def _confirmed(self, edit: Edit, most_steps: int) -> Extent:
        extent = Extent.EVERYTHING
        for case in self._other_cases():
            attempts = self._tried([edit], case, most_steps) if self.budget > -OVERDRAFT else []
            if not attempts or not (extent := min(extent, self._extent(attempts[0]))):
                return Extent.NOTHING
        # An edit may cure one quality by luck, or by taking out what another one needs.
        for case in self._other_qualities():
            attempts = self._tried([edit], case, most_steps)
            if not (attempts and self._extent(attempts[0]) == Extent.EVERYTHING):
                if self.answer.attempt(case).passed:
                    return Extent.NOTHING
                extent = min(extent, Extent.ONE_QUALITY)
        return extent

    def _other_qualities(self) -> Iterator[Case]:
        checked = {None, *(case.quality for case in self.before)}
        cases = draw_cases(self.answer.exercise, None)
        return (case for case in cases if not case.clue and case.quality not in checked)

    def _other_cases(self) -> Iterator[Case]:
        """The rest of the cases, then a second draw, lest an edit fit the first by chance."""
        yield from (case for case in self.before if case is not self.first.case)
        sorts = {(case.quality, case.name) for case in self.before}
        for case in draw_cases(self.answer.exercise, "public, for repairs"):
            if not case.clue and (case.quality, case.name) in sorts:
                yield case

    def _tried(self, batch: list[Edit], case: Case, most_steps: int) -> list[Attempt]:
        if self.seconds <= 0:
            return []
        texts = [(edit.place, edit.text) for edit in batch]
        attempts, steps, seconds = self.answer.edited(texts, case, most_steps, self.seconds)
        self.budget -= COST_OF_A_STEP * steps + COST_OF_AN_EDIT * len(batch)
        self.budget -= COST_OF_A_CHARACTER * sum(len(edit.text) for edit in batch)
        self.seconds -= seconds
        return attempts

    def _extent(self, attempt: Attempt) -> Extent:
        """The most that an edit with this outcome can be said to put right."""
        if attempt.passed or (attempt.right and self.may_change and not attempt.used):
            return Extent.EVERYTHING
        before = self.before.get(attempt.case)
        if attempt.case.about and not self.first.case.about and not (before and before.right):
            return Extent.ORDINARY_CASES
        has_parts = len(self.first.parts) > 1 and len(self.faulty) > 1 and attempt.parts
        if has_parts and set(wrong_parts(attempt.parts, attempt.case)) <= set(self.faulty[1:]):
            return Extent.ONE_PART
        return Extent.NOTHING
