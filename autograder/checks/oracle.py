"""Fill in an exercise from its model answer: what is right, and what each mistake gives."""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import replace
from functools import cache, cached_property, partial
from io import StringIO
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from autograder.checks.calling.performing import find_probe, perform
from autograder.checks.calling.quiet import no_warnings
from autograder.checks.calling.serialize import decode, encode
from autograder.checks.class_checks import describe_problem
from autograder.checks.comparing import as_array, is_small, named_parts
from autograder.checks.model import RESULT, BrokenCheck, Case, Exercise, Mistake, Variant
from autograder.checks.model_answer import ModelAnswer
from autograder.checks.structures import RIGHT_RESULTS, is_structure, judge_structure
from autograder.checks.trying import request_for

OneVariant = Callable[..., Any] | dict[str, str]
_ONE_AT_A_TIME = threading.RLock()  # since standard output is the whole process's


class Oracle:
    """An exercise as its file states it, with its model answer. `exercise` is the two combined."""

    def __init__(self, stated: Exercise, file: Path, find: Callable[[], ModelAnswer]) -> None:
        self.stated, self.file, self._find = stated, file, find
        self._answered = cache(self.with_results)  # a case that is drawn twice stays one case
        self._function = cache(self._compile)
        self.exercise = replace(
            stated,
            cases=self._cases,
            example=None,
            mistakes=[self._with_models(mistake) for mistake in stated.mistakes],
            also=(),
            judge=stated.judge or judge_structure,
            landmarks=cache(self._landmarks),
        )

    @cached_property
    def answer(self) -> ModelAnswer:
        return self._find()

    def example(self) -> list[Case]:
        with self.blaming_the_file():
            if not isinstance(example := self.stated.example, Case | None):
                raise BrokenCheck("`example` must be a Case")
            return [self._answered(example)] if example else []

    def function(self, variant: OneVariant | None = None) -> Callable[..., Any]:
        """The model answer, or a variant of it."""
        if callable(variant):
            return variant
        return self._function(self.answer.edited(variant) if variant else self.answer.text)

    def _value(self, function: Callable[..., Any], case: Case) -> Any:
        """What a function gives for a case, as the plain data that an answer would reply with."""
        arguments, options = decode(encode([list(case.arguments.values()), case.options]))
        with _unnoticed():
            value = find_probe(case.probe or self.stated.probe)(function, *arguments, **options)
        return decode(encode(value))

    @contextmanager
    def blaming_the_file(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            problem = describe_problem(error, self.file)
            message = f"The check for {self.stated.name} can't be used, because of {problem}"
            raise BrokenCheck(message) from error

    def _compile(self, text: str) -> Callable[..., Any]:
        with _unnoticed():
            return self.answer.function(text)

    def _cases(self, rng: np.random.Generator) -> list[Case]:
        with self.blaming_the_file():
            cases = list(self.stated.cases(rng))
            if not all(isinstance(c, Case) and isinstance(c.arguments, dict) for c in cases):
                raise BrokenCheck('`cases` must yield Case({"name": argument, ...}) for each call')
            for quality in self.stated.qualities or [None]:
                if all(c.clue or (quality and c.quality not in (None, quality)) for c in cases):
                    raise BrokenCheck(f"no case counts towards {quality or 'it'}")
            answered = list(map(self._answered, cases))
            if all(case.facts.get(RIGHT_RESULTS, [0])[0] is None for case in answered):
                raise BrokenCheck("the model answer returns None for every case")
            return answered

    def with_results(self, case: Case) -> Case:
        """The case with what it leaves to the model answer filled in."""
        if case.expected is not None:
            _require_comparable(case.expected, "`expected`")
            return case
        if case.judged and not self.stated.judge:
            raise BrokenCheck("a case is `judged`, but the exercise has no `judge`")
        if self.stated.judge and (case.judged or not self.stated.returns):
            return case
        values = [self._right_value(one, case) for one in [None, *_listed(self.stated.also)]]
        is_compared_whole = not (self.stated.returns or self.stated.judge)
        if is_compared_whole and _needs_structure(values[0]):
            return replace(case, facts=case.facts | {RIGHT_RESULTS: values})
        expected, *also = map(self._in_parts, values)
        _require_comparable(expected, "the model answer's result")
        if missing := set(self.stated.returns) - set(named_parts(expected)):
            raise BrokenCheck(f"the model answer's result has no part called {min(missing)!r}")
        return replace(case, expected=expected, also=[*case.also, *also])

    def _right_value(self, variant: OneVariant | None, case: Case) -> Any:
        try:
            return self._value(self.function(variant), case)
        except BrokenCheck:
            raise
        except Exception as error:
            who = "an answer in `also`" if variant else "the model answer"
            where = f"when {case.about}" if case.about else f"on {str(case.arguments)[:200]}"
            raise BrokenCheck(f"{who} raises {type(error).__name__}: {error}, {where}") from error

    def _landmarks(self, case: Case) -> dict[str, str]:
        if not is_small(case):
            return {}
        try:
            model = self.function()
        except Exception:  # a check that states its own results needs no model answer
            return {}
        with _unnoticed():
            return perform(model, request_for(self.exercise, case) | {"landmarks": True})

    def _in_parts(self, value: Any) -> Any:
        names = list(self.stated.returns)
        if names == [RESULT]:
            return value
        if isinstance(value, dict) and names:
            return {name: value[name] for name in names if name in value}
        if isinstance(value, tuple) or names:
            names = names or [f"result[{place}]" for place in range(len(value))]
            if not isinstance(value, tuple | list) or len(value) != len(names):
                raise TypeError(f"`returns` names {len(names)} parts, but the result isn't so many")
            return dict(zip(names, value, strict=True))
        return value

    def _with_models(self, mistake: Mistake) -> Mistake:
        models = [partial(self._wrong_result, mistake, one) for one in _listed(mistake.wrong)]
        return replace(mistake, gives=[*mistake.models, *models], wrong=()) if models else mistake

    def _wrong_result(self, mistake: Mistake, variant: OneVariant, case: Case) -> Any:
        if not mistake.covers(case):
            raise LookupError("As in a handout, the mistake has no result for this case.")
        with self.blaming_the_file():
            function = self.function(variant)
        try:
            return self._in_parts(self._value(function, case))
        except NameError as error:  # a slip of the author's, not the mistake's own exception
            with self.blaming_the_file():
                raise BrokenCheck(f"the mistake {mistake.id!r} raises {error!r}") from error
        except Exception as error:
            raise ValueError(f"{type(error).__name__}: {error}") from error


def _listed(variants: Variant | Sequence[Variant]) -> list[OneVariant]:
    if isinstance(variants, Mapping):
        choices = (
            new if isinstance(new, list | tuple) else [str(new)] for new in variants.values()
        )
        return [dict(zip(variants, chosen, strict=True)) for chosen in product(*choices)]
    if callable(variants) or isinstance(variants, str):  # a text fails when it is used
        return [variants]
    return [one for variant in variants for one in _listed(variant)]


def _needs_structure(value: Any) -> bool:
    return any(map(is_structure, value)) if isinstance(value, tuple) else is_structure(value)


def _require_comparable(result: Any, what: str) -> None:
    parts = named_parts(result)
    if parts and all(as_array(part) is not None for part in parts.values()):
        return
    advice = "Write a `judge` for it, or a `probe` that turns it into those"
    if isinstance(result, tuple):
        advice = 'Leave it out, or name the parts in a dict, as in {"W": W, "losses": losses}'
    raise BrokenCheck(f"{what} is {result!r:.80}, not an array of numbers or of labels. {advice}")


@contextmanager
def _unnoticed() -> Iterator[None]:
    with _ONE_AT_A_TIME, no_warnings(), redirect_stdout(StringIO()):
        yield
