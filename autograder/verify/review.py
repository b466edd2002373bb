"""All that `course verify` has to say about one exercise."""

from dataclasses import dataclass, field

import numpy as np

from autograder.checks.catalogue import draw_cases, find_exercise, oracles
from autograder.checks.model import BrokenCheck, Case
from autograder.verify.survivors import SECRETS, survivors
from autograder.verify.unreachable import unreachable_mistakes


@dataclass
class Review:
    problems: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)  # on which only the author can decide
    is_broken: bool = False


def review(name: str) -> Review:
    try:
        exercise = find_exercise(name)
        for secret in None, *map(str, range(SECRETS)):
            draw_cases(exercise, secret)
        found = Review([f"{name}: {problem}" for problem in unreachable_mistakes(exercise)])
    except ValueError as error:
        return Review([str(error)], is_broken=True)
    try:
        passing = survivors(oracles()[name])
    except Exception as error:  # a check that states its own results works without a model answer
        cause = error if isinstance(error, BrokenCheck) else repr(error)
        found.remarks.append(f"? {name}: no wrong answers were tried, since {cause}.")
        return found
    for change, case, by_luck in passing:
        opening = f"{name}: the model answer with {change}"
        if by_luck:
            found.problems.append(
                f"{opening} passes the public cases, and fails with some secrets. Always draw an "
                f"input like this:\n{_shown(case)}"
            )
        else:
            found.remarks.append(
                f"? {opening} passes, but gives another result for this input. If the task allows "
                f"it, add a case like it:\n{_shown(case)}"
            )
    if not passing:
        found.remarks.append(f"✓ {name}: no small change that makes the model answer wrong passes.")
    return found


def _shown(case: Case) -> str:
    def short(value: object) -> str:
        items = value.tolist() if isinstance(value, np.ndarray) else value
        if isinstance(items, list) and len(items) > 12:
            return f"{str(items[:3])[:-1]}, ...] ({len(items)} in all)"
        return repr(items)

    return "\n".join(f"    {name} = {short(value)}" for name, value in case.arguments.items())
