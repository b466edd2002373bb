"""What an exercise is made of, and what comes of trying an answer on it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from autograder.checks.source import Line, Source

RESULT = "result"  # the name of the only part of a result that has just one
# Another answer, told from the model answer: a function with the same parameters, or an edit, as
# a dict that maps pieces of the model answer's text to what replaces them wherever they stand.
# A list of replacements stands for an edit with each of them.
Variant = Callable[..., Any] | Mapping[str, str | Sequence[str]]


class BrokenCheck(ValueError):
    """A check can't be used. The text names its file and the cause."""


@dataclass(frozen=True, eq=False)
class Case:
    """One call of an answer. `case["X"]` is the argument called X."""

    arguments: dict[str, Any]  # in the order of the parameters
    # Left out, it comes from the model answer. Numbers or labels, of any shape. For a result in
    # several parts, a dict of them: the answer returns them in that order, or its probe a dict.
    expected: Any = None
    also: Sequence[Any] = ()  # other right results; a dict may hold just some of the parts
    tolerance: float = 1e-5  # as a share of the largest expected number, or of 1 if that is more
    quality: str | None = None  # None counts towards every quality
    about: str = ""  # what makes this an edge case, to follow "when": "a class has no examples"
    clue: bool = False  # tried only after a failure, to tell mistakes apart; never costs points
    probe: str | None = None  # for this case only, in place of the exercise's
    options: dict[str, Any] = field(default_factory=dict)  # keyword arguments for the probe
    facts: dict[str, Any] = field(default_factory=dict)  # for the judge and mistakes; never sent
    name: str = ""  # by which mistakes pick it out; several cases may share one
    judged: bool = False  # the judge alone decides, as on a tie that may be broken either way

    def __getitem__(self, name: str) -> Any:
        return self.arguments[name]

    @property
    def is_bulky(self) -> bool:
        """Whether it is a large input, such as "many_rows" in inputs.TRAITS, or a long run."""
        return self.name.startswith("many_")


@dataclass(frozen=True)
class Failure:
    """An exception that an answer raised."""

    kind: str
    text: str
    lines: tuple[Line, ...] = ()  # the learner's, the innermost last
    values: tuple[tuple[str, str], ...] = ()  # each variable on the last line, and what it held
    near: str = ""  # for a name that doesn't exist, one that does and is spelt much like it

    def __str__(self) -> str:
        return f"{self.kind}: {self.text}" if self.text else self.kind


@dataclass(eq=False)
class Attempt:
    """What an answer did with one case."""

    case: Case
    value: Any = None  # an array, or a dict of them, if it has the form of `case.expected`
    parts: dict[str, np.ndarray] = field(default_factory=dict)  # empty if it hasn't
    right: bool = False  # whether the value is
    complaint: str = ""  # from the exercise's own judge
    error: Failure | None = None
    unfinished: Failure | None = None  # a NotImplementedError
    nothing: bool = False  # it returned None
    printed: str = ""
    changed: tuple[str, ...] = ()  # arguments
    used: tuple[str, ...] = ()  # forbidden routines
    empty: bool = False  # the function's body does nothing
    unused: tuple[str, ...] = ()  # arguments that its code never reads
    outside_numbers: tuple[str, ...] = ()  # notebook variables that its code reads
    outside_data: tuple[str, ...] = ()

    @property
    def passed(self) -> bool:
        return self.right and not (self.changed or self.used or self.unfinished)


Model = Callable[[Case], Any]


@dataclass(frozen=True, eq=False)
class Mistake:
    """A known mistake, and the evidence for it. It is named only if all its evidence is there.

    To recognise one mistake in two ways, list it twice.
    """

    id: str
    label: str  # a few words for the instructor's report, with nothing from any input
    message: str  # for the learner; {n} and the like stand for the sizes of the case shown

    # A model of the mistake: what it returns for a case (or some parts of that), raising where the
    # mistake would. It must reproduce the answer on every case. Several models are variants.
    gives: Model | Sequence[Model] = ()
    # A regular expression for the "Kind: text" of the first exception that the answer raised.
    raises: str = ""
    # What the answer's code holds: a pattern, or any of several (see syntax.py), or a
    # function that finds a node. That line is shown. With `raises`, it must be a line that failed.
    # Code can be present and harmless, so pair this with other evidence. The mistake isn't named
    # if an edit elsewhere puts the answer right with this code still in it.
    code: str | Sequence[str] | Callable[[Source], Any] = ()
    # Edits, each a pattern and its replacement. One of them must make the answer pass every case.
    # Its line is shown. Students receive these, so leave the answer itself out of them.
    mended_by: Sequence[tuple[str, str]] = ()
    # What a probe or a result shows directly, such as a model that was never fitted. It must hold
    # for every wrong result. It isn't asked about an exception, nor a result with missing parts.
    # The message may say what was seen, but no cause that this doesn't establish.
    observed: Callable[[Attempt], Any] | None = None
    # The same for a result with missing parts, whose `value` may be anything at all.
    malformed: Callable[[Attempt], Any] | None = None

    on: Sequence[str] = ()  # the names of the only cases to look at; one at least must fail
    right_on: Sequence[str] = ()  # the names of cases that the answer must get right

    # Not evidence: the id of a general finding, such as "times_n", to be worded this way instead.
    like: str = ""  # in a result of several parts, "losses:times_n"

    # An answer that makes the mistake, or a list of them. Each becomes one of `gives`.
    wrong: Variant | Sequence[Variant] = ()

    @property
    def models(self) -> list[Model]:
        return [self.gives] if callable(self.gives) else list(self.gives)

    def covers(self, case: Case) -> bool:
        """Whether a handout holds this mistake's results for a case."""
        return case.expected is not None and (not case.is_bulky or case.name in self.on)


@dataclass(frozen=True, eq=False)
class Exercise:
    name: str
    # Draws the cases, the most readable first (see inputs.py). The public and the hidden ones both
    # come from here, so whatever a case is meant to catch must be there by construction.
    cases: Callable[[np.random.Generator], Iterable[Case]]
    hints: Sequence[str]  # two or three, from a nudge to nearly there
    # The axes of arguments and results, as in {"X": "n d", "result": "d K"}. They name the sizes.
    shapes: dict[str, str] = field(default_factory=dict)
    mistakes: Sequence[Mistake] = ()  # the first that fits is named
    example: Case | None = None  # from the lesson; tried first, and only with the public cases
    qualities: tuple[str, ...] = ()  # the most basic first
    # The routines that it rebuilds: "module:function", "module:Class" or a whole "module".
    forbidden: Sequence[str] = ()
    optional: Sequence[str] = ()  # arguments that a right answer needn't read
    probe: str | None = None  # calls the answer, if its arguments or result aren't plain data
    # Any demand beyond `expected`: given the value and the case, a complaint, or "" if content.
    judge: Callable[[Any, Case], str | None] | None = None
    # Names the items of a tuple that the answer returns, or the keys of a probe's report that are
    # compared with the model answer's. With a judge and no `returns`, the judge alone decides.
    returns: Sequence[str] = ()
    also: Variant | Sequence[Variant] = ()  # other right answers, whose results differ
    # Not for authors: digests of the values that the model answer computes on a public case.
    landmarks: Callable[[Case], dict[str, str]] = lambda _: {}


@dataclass(frozen=True)
class Verdict:
    status: Literal["right", "wrong", "not_attempted"]
    mistake: str | None = None  # a stable id
    label: str = ""
    message: str = ""
    lines: tuple[int, ...] = ()  # the numbers of those that it blames
    detail: str = ""  # what JupyterLab folds away
