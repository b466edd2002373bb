"""Send requests to an answer, and read the replies without trusting them."""

import time
from collections import deque
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from typing import Any

from autograder.checks.calling.reading import MOST_CHARACTERS, MOST_FUNCTIONS
from autograder.checks.calling.serialize import decode, encode, is_large
from autograder.checks.comparing import MOST_CASES, as_array, right_results, wrong_parts
from autograder.checks.model import RESULT, Attempt, Case, Exercise, Failure
from autograder.checks.source import Definition, Line, Source

Call = Callable[[dict[str, Any]], Any]
OUR_OWN = "autograder.checks.catalogue", "autograder.checks.model_answer"


class Answer:
    """An answer to an exercise, known only through its replies to requests."""

    def __init__(self, exercise: Exercise, call: Call, strict: bool = False) -> None:
        self.exercise, self._call, self.strict = exercise, call, strict
        self._attempts: dict[Case, Attempt] = {}
        self._lost = False
        self.started = time.thread_time()

    def attempt(self, case: Case) -> Attempt:
        if case not in self._attempts:
            self._attempts[case] = self.repeat(case)
        return self._attempts[case]

    def prefetch(self, cases: Sequence[Case]) -> None:
        """Try these in few requests, to save round trips. A slow answer is left once it fails."""
        while waiting := [case for case in cases if case not in self._attempts]:
            match self.ask({"all": list(map(self.request, waiting))}):
                case {"replies": [_, *_] as replies}:
                    for case, reply in zip(waiting, replies, strict=False):
                        self._attempts[case] = self.judged(reply, case)
                    if all(self._attempts[case].passed for case in waiting[: len(replies)]):
                        continue
            return

    def repeat(self, case: Case, converted: dict[str, Any] | None = None) -> Attempt:
        """Try a case afresh, perhaps with some of its arguments in another form."""
        request = self.request(case)
        if converted:
            arguments = (case.arguments | converted).values()
            request = request | {"arguments": list(map(encode, arguments))}
        return self.judged(self.ask(request), case)

    @cached_property
    def source(self) -> Source:
        reply = self.ask({"source": True})
        try:
            texts = reply["source"][:MOST_FUNCTIONS]
            return Source(tuple(Definition(int(n), text[:MOST_CHARACTERS]) for n, text in texts))
        except Exception:
            return Source()

    def guarded(self, rule: Callable[..., Any], *arguments: Any) -> Any:
        """Apply a rule of diagnosis. Its failure must not cost a learner the verdict."""
        try:
            return rule(*arguments)
        except Exception:
            if self.strict:
                raise
            return None

    def ask(self, request: dict[str, Any]) -> Any:
        if self._lost:  # in the grader, each further request could wait out the time limit
            raise ConnectionError("The answer has stopped replying.")
        self._lost = True
        reply = self._call(request)
        self._lost = False
        return reply

    def request(self, case: Case) -> dict[str, Any]:
        return request_for(self.exercise, case)

    def judged(self, reply: Any, case: Case) -> Attempt:
        accepted = _accepted(case)
        try:
            for known, attempt in accepted:
                if known == reply:
                    return attempt
            attempt = _attempt(reply, case)
        except Exception:
            return Attempt(case, complaint="What it returned couldn't be read.")
        attempt.unused = tuple(n for n in attempt.unused if n not in self.exercise.optional)
        if attempt.error is None:
            _judge(self.exercise, attempt)
        if attempt.passed and not is_large(reply):
            accepted.append((reply, attempt))
        return attempt


@lru_cache(maxsize=MOST_CASES)
def _accepted(case: Case) -> deque[tuple[Any, Attempt]]:
    """The latest right replies. Most of a class sends the very same ones, which need no judging."""
    return deque(maxlen=4)


@lru_cache(maxsize=MOST_CASES)
def request_for(exercise: Exercise, case: Case) -> dict[str, Any]:
    return {
        "arguments": [encode(argument) for argument in case.arguments.values()],
        "probe": case.probe or exercise.probe,
        "options": encode(case.options),
        "forbidden": [*exercise.forbidden, *OUR_OWN],
    }


def _attempt(reply: Any, case: Case) -> Attempt:
    def arguments(key: str) -> tuple[str, ...]:
        places = reply.get(key)
        return tuple(name for i, name in enumerate(case.arguments) if i in places) if places else ()

    def words(key: str) -> tuple[str, ...]:
        return tuple(str(word)[:100] for word in reply[key][:20]) if key in reply else ()

    return Attempt(
        case,
        value=None if "error" in reply else decode(reply["value"]),
        error=read_failure(reply["error"]) if "error" in reply else None,
        unfinished=read_failure(reply["unfinished"]) if "unfinished" in reply else None,
        nothing=reply.get("nothing") is True,
        printed=str(reply.get("printed", ""))[:400],
        changed=arguments("changed"),
        used=words("used"),
        empty=reply.get("empty") is True,
        unused=arguments("unused"),
        outside_numbers=words("outside_numbers"),
        outside_data=words("outside_data"),
    )


def read_failure(data: Any) -> Failure:
    return Failure(
        str(data["kind"])[:100],
        str(data["text"])[:400],
        tuple(Line(str(f)[:100], int(n), str(code)[:200]) for f, n, code in data["lines"][-3:]),
        tuple((str(name)[:100], str(value)[:200]) for name, value in data.get("values", [])[:8]),
        str(data.get("near", ""))[:100],
    )


def _judge(exercise: Exercise, result: Attempt) -> None:
    try:
        _split_into_parts(result)
        result.right = not wrong_parts(result.parts, result.case)
        if result.right and exercise.judge:
            result.complaint = exercise.judge(result.value, result.case) or ""
            result.right = not result.complaint
    except Exception:  # a judge may assume the right form, and the value may be anything
        result.right, result.complaint = False, "It didn't return the kind of value asked for."


def _split_into_parts(result: Attempt) -> None:
    names, value = list(right_results(result.case)), result.value
    if names == [RESULT]:
        value = {RESULT: value}
    elif isinstance(value, tuple | list) and len(value) == len(names):
        if _is_one_part(value, result.case):
            return
        value = dict(zip(names, value, strict=True))
    elif not isinstance(value, dict) or result.case.expected is None:
        return
    parts = {name: array for name in names if (array := as_array(value.get(name))) is not None}
    if names and len(parts) == len(names):
        result.parts = parts
        result.value = parts.get(RESULT, value | parts)


def _is_one_part(value: Sequence[Any], case: Case) -> bool:
    """Whether a list is one flat result, such as two losses, and not the result's parts."""
    has_arrays = any(options[0].ndim for options in right_results(case).values())
    return has_arrays and all(isinstance(item, str | int | float) for item in value)
