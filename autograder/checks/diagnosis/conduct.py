"""Faults in how an answer goes about its job, whatever the exercise."""

from collections.abc import Callable, Iterable
from itertools import combinations

from autograder.checks.comparing import right_results, same, sizes, wrong_parts
from autograder.checks.diagnosis.finding import Finding, smallest_failure
from autograder.checks.model import Attempt, Case, Exercise


def _listed(names: Iterable[str]) -> str:
    return " and ".join(f"`{name}`" for name in names)


def _same_result(a: Attempt, b: Attempt) -> bool:
    return bool(a.parts) and all(same(b.parts.get(k), v, 1e-12) for k, v in a.parts.items())


def library_routine(exercise: Exercise, attempts: list[Attempt]) -> Finding | None:
    used = next((routine for attempt in attempts for routine in attempt.used), None)
    if used is None:
        return None
    name = f"`{used.replace(':', '.')}`" if used in exercise.forbidden else "the checker itself"
    message = (
        f"Your function hands the job to {name}. Here the point is to build it yourself, "
        "so that you know what is inside. Smaller building blocks, such as NumPy's, are fine."
    )
    return Finding("library_routine", "handed the job to a library", message, evidence=False)


def no_result(attempts: list[Attempt]) -> Finding | None:
    if not all(attempt.nothing for attempt in attempts):
        return None
    if any(attempt.printed for attempt in attempts):
        detail = "It prints something, but printing only shows a value. `return` hands it back."
    elif changed := attempts[0].changed:
        detail = f"It changes {_listed(changed)} instead. Build a new value and `return` that."
    else:
        detail = "Does it end with a `return` line that hands back the result?"
    message = f"Your function returns None. {detail}"
    return Finding("returns_none", "returns nothing", message, evidence=False)


def _notebook_variable(names: Iterable[str], detail: str = "") -> Finding:
    message = (
        f"Your function reads {_listed(names)} from elsewhere in the notebook{detail}. That stays "
        "the same whatever the function is given. Work only from the arguments."
    )
    return Finding("notebook_global", "uses a notebook variable", message, evidence=False)


def variable_for_argument(attempts: list[Attempt]) -> Finding | None:
    first = attempts[0]
    numbers = any(isinstance(first.case[name], int | float) for name in first.unused)
    outside = first.outside_data + (first.outside_numbers if numbers else ())
    if not (first.unused and outside) or all(attempt.right for attempt in attempts):
        return None
    return _notebook_variable(outside, f", and never uses its argument {_listed(first.unused)}")


def outside_namesake(exercise: Exercise, attempts: list[Attempt]) -> Finding | None:
    first = attempts[0]
    varying = {name.lower() for name in [*sizes(exercise, first.case), *first.case.arguments]}
    names = [name for name in first.outside_numbers if name.lower() in varying]
    names += [name for name in first.outside_data if name in first.case.arguments]
    return _notebook_variable(names) if names else None


def outside_data(attempts: list[Attempt]) -> Finding | None:
    # A table of constants does no harm, but an argument's namesake is a mix-up.
    arguments = tuple(name.lower() for name in attempts[0].case.arguments)
    names = [n for n in attempts[0].outside_data if set(n.lower().split("_")) & set(arguments)]
    return _notebook_variable(names) if names else None


def size_from_outside(attempts: list[Attempt], found: Finding | None) -> Finding | None:
    """A size that never changes, in code that reads the notebook's data, is that data's size."""
    names = attempts[0].outside_data
    if names and found and found.fitted and str(found.id).startswith("fixed_"):
        return _notebook_variable(names, ", and divides by the same number on every input")
    return found


def fixed_result(attempts: list[Attempt]) -> Finding | None:
    first, *others = attempts
    if len(others) < 2 or not all(_same_result(first, other) for other in others):
        return None
    # A mistake can also lead to a constant, such as 0 or 1; a pasted result is told by its code.
    if not (first.unused or first.right) or all(attempt.right for attempt in attempts):
        return None
    message = (
        "Your function returns the same thing whatever it is given. It has to work the result "
        "out from its arguments, so that it is right beyond the lesson's example."
    )
    return Finding("hard_coded", "always returns the same result", message)


def changed_arguments(attempts: list[Attempt]) -> Finding | None:
    changed = next((attempt.changed for attempt in attempts if attempt.changed), None)
    if changed is None:
        return None
    message = (
        f"Your function changes {_listed(changed)}, which whoever called it may still need. "
        "Operators such as `-=` and `/=`, assigning to `[...]` and methods such as `.sort()` and "
        "`.append()` all alter the original, even under a new name. Make a new value, or work on "
        "a copy."
    )
    return Finding("changed_arguments", "changes its arguments", message, evidence=False)


def unrepeatable(attempts: list[Attempt], repeat: Callable[[Case], Attempt]) -> Finding | None:
    first = smallest_failure(attempts)
    if not first.parts or _same_result(first, repeat(first.case)):
        return None
    message = (
        "Called twice with the same input, your function gave two different results. Look for "
        "random numbers, an `np.empty` array that isn't filled, or something kept between calls."
    )
    return Finding("unrepeatable", "gives a different result each time", message)


def ignored_argument(attempts: list[Attempt]) -> Finding | None:
    ignored: dict[str, list[bool]] = {}
    for a, b in combinations(attempts, 2):
        differing = [name for name in a.case.arguments if not same(a.case[name], b.case[name], 0)]
        right_for_a = {part: options[0] for part, options in right_results(a.case).items()}
        if len(differing) == 1 and wrong_parts(right_for_a, b.case):
            ignored.setdefault(differing[0], []).append(_same_result(a, b))
    # Two results can agree by chance, so every change to the argument must go unnoticed.
    names = [*(name for name in ignored if all(ignored[name])), *attempts[0].unused][:1]
    if not names:
        return None
    message = f"The right result depends on {_listed(names)}, but yours takes no notice of it."
    return Finding(f"ignores_{names[0]}", f"ignores {names[0]}", message)
