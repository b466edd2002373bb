"""When no cause is certain, say only what can be seen."""

from autograder.checks.comparing import is_numeric, right_results, wrong_parts
from autograder.checks.diagnosis.finding import Finding, failures, is_spoilt, smallest_failure
from autograder.checks.display import kind_of
from autograder.checks.model import RESULT, Attempt, Exercise


def not_finite(attempts: list[Attempt]) -> Finding | None:
    if not all(map(is_spoilt, failures(attempts) or attempts)):
        return None
    message = (
        "Your result holds `nan` (not a number) or `inf` (infinity). They come from dividing by "
        "0, the log of 0 or of a negative number, or a number too large to store."
    )
    return Finding("not_finite", "nan or inf in the result", message)


def describe(exercise: Exercise, attempts: list[Attempt]) -> Finding:
    """From the kind of value, to its shape, to its entries."""
    shown = smallest_failure(attempts)
    return Finding(None, "", shown.complaint or _describe(exercise, shown, attempts))


def _describe(exercise: Exercise, shown: Attempt, attempts: list[Attempt]) -> str:
    wanted = {part: options[0] for part, options in right_results(shown.case).items()}
    if not shown.parts:
        form = " and ".join(
            kind_of(array) if part == RESULT else f"`{part}`" for part, array in wanted.items()
        )
        ragged = isinstance(shown.value, list) and list(wanted) == [RESULT]
        detail = " Its rows differ in length, or hold something else." if ragged else ""
        if ragged and any(item is None for item in shown.value):
            detail = " One of them is None."
        return f"Your function should return {form}, but returned {kind_of(shown.value)}.{detail}"
    for part in wrong_parts(shown.parts, shown.case):
        got, right = shown.parts[part], wanted[part]
        if got.shape != right.shape:
            axes = exercise.shapes.get(part, "").split()
            named = f", that is ({', '.join(axes)}{',' * (len(axes) == 1)})" if axes else ""
            target = f"{right.shape}{named}" if right.ndim else "a single value"
            return f"The shape of your {part} is {got.shape}, but it should be {target}."
        if is_numeric(got) != is_numeric(right):
            held, needed = ("numbers", "text") if is_numeric(got) else ("text", "numbers")
            return f"Your {part} holds {held}, but should hold {needed}."
    if shown.case.about and all(attempt.case.about for attempt in failures(attempts)):
        return f"It is right on ordinary inputs, but not when {shown.case.about}."
    easy = next((a.case.about for a in attempts if a.right and a.case.about), "")
    clue = f"It does work when {easy}. " if easy and not _mostly_right(attempts) else ""
    return (
        "The shape is right but the values aren't, and this isn't a mistake that I recognise. "
        f"{clue}Work out one of the starred entries by hand, then print your steps to see where "
        "they part."
    )


def _mostly_right(attempts: list[Attempt]) -> bool:
    return 2 * len(failures(attempts)) < len(attempts)
