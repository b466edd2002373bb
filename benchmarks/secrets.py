"""Judge model-written answers in public and under many secrets, and list each wrong verdict.

The answers are those in tests/answers, or those in a file like tests/checks/marked_answers.txt.
"""

import time
from collections import Counter
from collections.abc import Iterator
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from autograder.checks.calling import perform
from autograder.checks.catalogue import draw_cases, exercises
from autograder.checks.examine import examine


def _secrets(name: str, count: int) -> list[str | None]:
    """None stands for the public cases. A check that draws nothing needs no secrets."""
    drawn = partial(draw_cases, exercises()[name])
    return [None] if drawn("0") == drawn(None) else [None, *map(str, range(count))]


def _misjudged(answer: Any, count: int) -> Iterator[str | None]:
    call = partial(perform, answer.define())
    judge = partial(examine, answer.exercise, call, explain=False)
    in_public = judge().status == "right"
    for secret in _secrets(answer.exercise, count):
        # As in the grader, hidden cases are tried only once the public ones have passed.
        passes = in_public and judge(secret=secret, passed_in_public=True).status == "right"
        if passes != answer.right:
            yield secret


@click.command(help=__doc__)
@click.argument("names", nargs=-1)
@click.option("--file", type=click.Path(exists=True, path_type=Path), help="In place of our own.")
@click.option("--secrets", "count", default=50, show_default=True)
def main(names: tuple[str, ...], file: Path | None, count: int) -> None:
    if file:
        answers = [m.answer for m in import_module("tests.checks.marked").marked_answers(file)]
    else:
        answers = list(import_module("tests.answers").all_answers())
    answers = [answer for answer in answers if answer.exercise in names or not names]
    faults: Counter[str] = Counter()
    for answer in sorted(answers, key=lambda answer: answer.exercise):
        if secrets := list(_misjudged(answer, count)):
            fault = "right and refused" if answer.right else "wrong and accepted"
            if len(secrets) < len(_secrets(answer.exercise, count)):
                fault += " at times"
            faults[fault] += 1
            where = ", ".join(secret or "public" for secret in secrets)
            print(f"{answer.exercise} is {fault} ({where}):\n{answer.cell}\n", flush=True)
    right = sum(answer.right for answer in answers)
    print(f"{right} right and {len(answers) - right} wrong answers, {count} secrets", end=": ")
    print(f"{dict(faults) or 'none misjudged'}, in {time.process_time():.0f} s of CPU")
    raise SystemExit(bool(faults))


if __name__ == "__main__":
    main()
