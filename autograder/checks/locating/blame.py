"""Decide which lines to show: never one without the others that could be at fault instead."""

import ast
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from autograder.checks.comparing import has_right_form, wrong_parts
from autograder.checks.locating import kinds
from autograder.checks.locating.edits import Edit, Kind
from autograder.checks.locating.following import Follower
from autograder.checks.locating.rules import in_place, rewriting
from autograder.checks.locating.scope import Scope, is_large_integer
from autograder.checks.locating.search import Cure, Tiers, find_cure
from autograder.checks.locating.soundness import Soundness, Support
from autograder.checks.locating.trace import Trace, trace_call
from autograder.checks.locating.trials import CaseTrials
from autograder.checks.model import Attempt
from autograder.checks.source import Definition, Line, Source, changed_by, names_in, own_expressions
from autograder.checks.trying import Answer

MOST_LINES = 4


@dataclass(frozen=True)
class Repair:
    edit: Edit  # the likeliest
    cures: list[Line]  # its own, and those where another edit does as well
    doubts: list[Line]  # those whose slip an edit may only be making up for
    is_whole: bool  # or else a second fault is left
    cured: list[Attempt]

    @property
    def lines(self) -> list[Line]:
        return sorted({*self.cures, *self.doubts})


class Locator:
    """Looks for the fault that makes an answer fail on `first`."""

    def __init__(
        self, answer: Answer, attempts: list[Attempt], first: Attempt, trace: Trace | None
    ) -> None:
        self._answer, self._attempts, self._first, self._trace = answer, attempts, first, trace
        self._source = answer.source
        self._landmarks = answer.exercise.landmarks(first.case) if trace else {}
        self._soundness = Soundness(self._source, trace, self._landmarks)

    def repair(self, thorough: bool) -> Repair | None:
        bodies = (s for definition in self._source.definitions for s in definition.tree.body)
        # An edit could make a large integer the size of an array.
        if not self._trace or any(is_large_integer(n) for body in bodies for n in ast.walk(body)):
            return None
        found = self._search(kinds.TIERS, thorough)
        if not found or len(found.lines) > MOST_LINES:
            return None
        # Editing a sound line, or dropping one that stops, can put one part of a result right.
        is_likely = found.edit.line in self._suspects and found.edit.kind is not kinds.REMOVAL
        return found if found.is_whole or is_likely else None

    def repair_by(self, rewrites: Sequence[tuple[str, str]]) -> Repair | None:
        """Try just these edits, each a pattern and its replacement."""
        kind = Kind("", in_place(rewriting(*rewrites)))
        return self._search([[kind]], True) if self._source.definitions else None

    def _search(self, tiers: Tiers, thorough: bool) -> Repair | None:
        trials = CaseTrials(self._answer, self._attempts, self._first, self._trace, thorough)
        cure = find_cure(self._scopes, trials, tiers)
        if cure is None:
            return None
        edits = [edit for edit in cure.edits if not self._compensates(edit, cure)] or cure.edits
        first = edits[0]
        if first.after or first.kind is kinds.NOTEBOOK_VARIABLE:
            edits = [first.after or first, first]
        cures = list(dict.fromkeys(edit.line for edit in edits))
        doubts = {line for edit in edits for line in self._doubts(edit, cure.is_whole)} - {*cures}
        cured = trials.cured.get(first, [self._first])
        return Repair(first, cures, sorted(doubts), cure.is_whole, cured)

    @cached_property
    def _scopes(self) -> list[Scope]:
        first, trace, definitions = self._first, self._trace, self._source.definitions
        outside = first.outside_data + first.outside_numbers
        if first.unused:  # which may be a function, with one of the notebook's in its place
            outside += tuple(helper.tree.name for helper in definitions[1:])
        sound = self._soundness.sound_code()
        return [
            Scope(
                place,
                definition,
                trace.families.get(definition.tree.name, {}) if trace else {},
                {s for s in definition.statements if trace and not definition.covers(s, trace.ran)},
                {definition.key(node) for node in sound if node in definition.parents},
                [attempt.case for attempt in self._attempts] * (place == 0),
                outside * (place == 0),
            )
            for place, definition in enumerate(definitions)
        ]

    def _compensates(self, edit: Edit, cure: Cure) -> bool:
        """Whether an edit spoils a right value, or avoids a size that another edit mends."""
        sizes = {*self._scopes[edit.place].of_family("integer")} & {*_dropped(edit)}
        others = {other.line for other in cure.edits if other is not edit}
        # A line that builds on its own last value can be right the first time, and still be faulty.
        stored, names = _stored_by(edit), changed_by(edit.definition.statement(edit.node))
        is_fresh = stored is not None and not {*names} & {*names_in(stored)}
        is_spoiling = is_fresh and self._soundness.of_first(stored) >= Support.PASSING
        return is_spoiling or bool(others & {*self._makers(sizes, edit)})

    def _readers(self, edit: Edit) -> list[Line]:
        """The lines that use the variable which an edit alters, and can't be ruled out."""
        names, written = changed_by(edit.definition.statement(edit.node)), edit.definition
        lines = (
            written.line(statement)
            for statement in written.statements
            if any({*names} & {*names_in(part, ast.Load)} for part in own_expressions(statement))
        )
        return [line for line in lines if line in self._suspects and line != edit.line]

    def _producers(self, edit: Edit) -> set[Line]:
        """The lines that set a variable which the edited line uses, and can't be ruled out."""
        parts = own_expressions(edit.definition.statement(edit.node))
        names = {name for part in parts for name in names_in(part, ast.Load)}
        return ({*self._makers(names, edit)} & self._suspects) - {edit.line}

    def _restores_a_value(self, edit: Edit) -> bool:
        """Whether an edit gives its variable a value that the model answer also keeps."""
        old = edit.definition
        new = Definition(old.first, edit.text)
        source = Source(tuple(new if d is old else d for d in self._source.definitions))
        trace = trace_call(self._answer, self._first.case, source)
        after, row = Soundness(source, trace, self._landmarks), old.statement(edit.node).lineno
        values = (getattr(s, "value", None) for s in new.statements if s.lineno == row)
        return any(after.of(value) == Support.HELD for value in values)

    def _doubts(self, edit: Edit, is_whole: bool) -> Iterator[Line]:
        """The lines that an edit may only be getting round, though no edit of them works."""
        node, definition, stored = edit.node, edit.definition, _stored_by(edit)
        if edit.kind is kinds.NOTEBOOK_VARIABLE:
            return
        yield from self._makers(_dropped(edit), edit)
        if edit.kind is kinds.MISSING_STEP and isinstance(node, ast.Name):
            # The step could as well be taken where the variable is set, however sound its value.
            yield from (
                definition.line(s) for s in definition.statements if node.id in changed_by(s)
            )
        support = self._soundness.of(stored)
        if support == Support.HELD:
            yield from self._suspects
        elif isinstance(node, ast.expr):
            # Bending a value to suit a faulty line before or after it cures as well as mending it.
            readers, producers = self._readers(edit) if stored else [], self._producers(edit)
            if edit.after or support == Support.PASSING:
                yield from (*readers, *producers)
            elif (readers or producers) and not (stored and self._restores_a_value(edit)):
                yield from readers if len(readers) == 1 else ()
                yield from producers if len(producers) <= 2 or not is_whole else ()
        if edit.kind is kinds.CONDITION and isinstance(node, ast.If):
            never = edit.text == definition.replaced((node.test, "0"))
            yield from map(definition.line, (node.body if never else node.orelse)[:1])
        for inner, outer in pairwise([node, *definition.ancestors(node)]):
            if isinstance(outer, ast.Try) and inner in outer.body:
                yield from (definition.line(handler.body[0]) for handler in outer.handlers)

    def _makers(self, names: Collection[str], edit: Edit) -> Iterator[Line]:
        for statement in edit.definition.statements:
            is_sound = self._soundness.of(getattr(statement, "value", None)) == Support.HELD
            if {*names} & {*changed_by(statement)} and not is_sound:
                yield edit.definition.line(statement)

    def shortlist(self) -> tuple[list[Line], list[Line]]:
        """The lines that can't be ruled out, if they are few and some could be.

        One or two may all be sound, with a step missing beside them. Their neighbours come second.
        """
        lines, written = self._suspects, len(self._written())
        near = self._lines([*self._starts()[:1], *self._follower.feeders()]) - lines
        near = near if len(lines) < 3 else set()
        is_short = len(lines | near) <= MOST_LINES and len(lines) < max(2, written)
        is_known = lines and (self._trace or self._first.error)
        return (sorted(lines), sorted(near)) if is_short and is_known else ([], [])

    def _written(self) -> list[ast.AST]:
        """The statements that do something, unlike a docstring or an import."""
        scopes = (Scope(0, definition) for definition in self._source.definitions)
        return [site for scope in scopes for site in scope.sites if isinstance(site, ast.stmt)]

    @cached_property
    def _follower(self) -> Follower:
        return Follower(self._soundness, self._starts())

    @cached_property
    def _suspects(self) -> set[Line]:
        failed = [] if has_right_form(self._first) else self._starts()[:1]
        return self._lines([*failed, *self._follower.suspects()])

    def _lines(self, nodes: list[ast.AST]) -> set[Line]:
        return set(filter(None, map(self._source.line, nodes)))

    def _starts(self) -> list[ast.AST]:
        """The code where the failure first shows."""
        first, definitions = self._first, self._source.definitions
        if first.error:
            lines = first.error.lines[::-1]
            found = (
                [s for d in definitions for s in d.statements if d.covers(s, [n])] for n in lines
            )
            return [statements[-1] for statements in found if statements]
        starts: list[ast.AST] = []
        wrong = wrong_parts(first.parts, first.case)
        # If a part is right, the loop may only have gone on to values that the model answer skips.
        if self._soundness.astray and len(wrong) >= len(first.parts):
            return [self._soundness.astray]
        for statement in (s for definition in definitions[:1] for s in definition.statements):
            if isinstance(statement, ast.Return) and self._has_run(statement, definitions[0]):
                items = getattr(statement.value, "elts", [])
                if wrong and len(items) == len(first.parts) > 1:
                    starts.append(items[list(first.parts).index(wrong[0])])
                else:
                    starts.append(statement)
        return starts

    def _has_run(self, statement: ast.stmt, definition: Definition) -> bool:
        return self._trace is None or definition.covers(statement, self._trace.ran)


def _stored_by(edit: Edit) -> ast.expr | None:
    """The value that an edit alters, if that is given to a variable."""
    statement = edit.definition.statement(edit.node)
    return statement.value if isinstance(statement, ast.Assign) and not edit.kind.moves else None


def _dropped(edit: Edit) -> list[str]:
    """The variables that nothing reads once an edit is made."""
    still_read = names_in(ast.parse(edit.text), ast.Load)
    return [name for name in names_in(edit.node, ast.Load) if name not in still_read]
