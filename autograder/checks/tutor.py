"""`check` and `hint`, as a learner calls them."""

import inspect
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from autograder.checks.calling import isolated, perform
from autograder.checks.calling.inspecting import describe_value
from autograder.checks.catalogue import exercises, find_exercise
from autograder.checks.display import wrapped
from autograder.checks.examine import examine
from autograder.checks.jupyter_output import fold_after_error, underlined
from autograder.checks.watchdog import Watchdog

NOT_RUN_AGAIN = "`{}` hasn't been run since its last check. If you changed it, run its cell first."
_last_checked: dict[tuple[str, str | None], Callable[..., Any]] = {}  # by name and quality


class _Message(BaseException):
    """Its text is wrapped for a terminal. Jupyter wraps it to fit the window instead."""

    reminder = ""  # for Jupyter alone, where the code on screen may not be the code that ran

    def __init__(self, message: str, detail: str = "") -> None:
        super().__init__(wrapped(message))
        self._message, self.detail, self._unshown = message, detail, detail

    def _render_traceback_(self) -> list[str]:
        """What Jupyter shows in place of a traceback."""
        if self._unshown:  # Jupyter may ask more than once
            fold_after_error(self._unshown)
            self._unshown = ""
        return f"{underlined(self._message)}\n{self.reminder}".splitlines()


class Interrupted(_Message, KeyboardInterrupt):
    """The learner pressed Stop."""


class CheckFailed(_Message, AssertionError):
    """The text is the feedback, and `detail` is what it had no room for.

    `mistake` is a stable id, or None if the cause isn't known. `lines` lists the numbers of the
    lines that are blamed, each counted within its own cell or file.
    """

    def __init__(
        self, message: str, mistake: str | None = None, lines: Iterable[int] = (), detail: str = ""
    ) -> None:
        super().__init__(message, detail)
        self.mistake, self.lines = mistake, list(lines)


class NotAttempted(CheckFailed):
    """The exercise is still to be done."""


def check(
    function: Callable[..., Any], quality: str | None = None, secret: str | None = None
) -> None:
    """Try your answer on some inputs. Says so if it is right, and raises CheckFailed if not."""
    caller = inspect.currentframe().f_back  # type: ignore[union-attr]
    name = _exercise_name(function, {**caller.f_globals, **caller.f_locals} if caller else {})
    watchdog = Watchdog(name, function)
    try:
        with isolated(function), watchdog:
            verdict = examine(name, partial(perform, function), quality, secret, thorough=True)
    except KeyboardInterrupt as interrupt:
        if watchdog.endless:
            raise CheckFailed(watchdog.endless, "endless_loop", watchdog.lines) from None
        raise Interrupted(watchdog.stopped(interrupt)) from None
    earlier, _last_checked[name, quality] = _last_checked.get((name, quality)), function
    if verdict.status != "right":
        kind = CheckFailed if verdict.status == "wrong" else NotAttempted
        failure = kind(verdict.message, verdict.mistake, verdict.lines, verdict.detail)
        failure.reminder = NOT_RUN_AGAIN.format(name) if earlier is function else ""
        raise failure
    _say(verdict.message)


def passes(name: str, function: Callable[..., Any]) -> bool:
    """Whether an answer, as it now stands, passes its whole public check. Nothing is shown."""
    watchdog = Watchdog(name, function)
    try:
        with isolated(function), watchdog:
            return examine(name, partial(perform, function), explain=False).status == "right"
    except KeyboardInterrupt:
        if watchdog.endless:
            return False
        raise


def _say(text: str) -> None:
    """Print, leaving out the ✓ where a pipe's encoding has none."""
    try:
        print(text)
    except UnicodeEncodeError:
        print(text.removeprefix("✓ ").encode("ascii", "backslashreplace").decode())


def _exercise_name(function: Any, variables: dict[str, Any]) -> str:
    """The function's own name, or for a lambda, partial or wrapper, the name it was given."""
    own = getattr(function, "__name__", "")
    given = [name for name in exercises() if name in variables and variables[name] is function]
    if given and not callable(function):
        raise CheckFailed(
            f"✗ {given[0]} is no longer a function: some cell gave that name to "
            f"{describe_value(function)}.\nRename that variable and run your answer's cell again.",
            "not_a_function",
        )
    if not callable(function):
        raise TypeError("Give check the function itself, as in check(softmax): no quotes or call.")
    return given[0] if given and own not in given else own


def hint(name: str | Callable[..., Any], step: int = 1) -> None:
    """Show a hint for an exercise. Later steps give more away."""
    exercise = find_exercise(str(getattr(name, "__name__", name)))
    last = len(exercise.hints)
    if not isinstance(step, int) or step < 1:
        raise ValueError(f"The hints for {exercise.name} are numbered from 1 to {last}.")
    step = min(step, last)
    _say(wrapped(f"Hint {step} of {last}: {exercise.hints[step - 1]}"))
    if step < last:
        print(f'\nFor more, run hint("{exercise.name}", {step + 1}).')
