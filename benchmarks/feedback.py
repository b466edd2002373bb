"""Measure what wrong answers are told, given a file in which their faulty lines are marked.

Run as `python -m benchmarks.feedback [FILE] [--messages]`. tests/checks/marked_answers.txt is the
default, and describes the format. Only a reader can tell whether a cause is true: `--messages`
prints each answer with its feedback.
"""

import argparse
import resource
import statistics
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from typing import Any

from autograder.checks.calling import isolated, perform
from autograder.checks.catalogue import oracles
from autograder.checks.display import height, wrapped
from autograder.checks.examine import examine
from autograder.checks.model import Verdict

MOST_BYTES = 4 * 2**30  # a wrong answer may fill the memory
# These ids say only what was seen or where, as do those for the kinds of exception.
NO_CAUSE = {None, "slip", "not_finite", "raises_error", "product_shapes", "broadcast_shapes"}
NO_CAUSE |= {"out_of_range", "bad_index", "unpacking", "too_many_indices", "not_an_integer"}


@dataclass(frozen=True)
class Outcome:
    marked: Any
    verdict: Verdict
    seconds: float

    @property
    def has_line(self) -> bool:
        return bool(self.marked.faulty & {*self.verdict.lines})

    @property
    def has_cause(self) -> bool:
        told = self.verdict.mistake
        return told not in NO_CAUSE | self.marked.ids("not") and "constant_factor" not in str(told)

    @property
    def has_only_sound_lines(self) -> bool:
        return bool(self.marked.faulty and self.verdict.lines) and not self.has_line


RATES: dict[str, Callable[[Outcome], bool]] = {
    "cause or line": lambda o: o.has_cause or o.has_line,
    "faulty line": lambda o: o.has_line,
    "only faulty": lambda o: o.has_line and o.marked.faulty >= {*o.verdict.lines},
    "only sound": lambda o: o.has_only_sound_lines,
    "false id": lambda o: o.verdict.mistake in o.marked.ids("not"),
    "with input": lambda o: "For example" in o.verdict.message,
    "over 25 lines": lambda o: height(o.verdict.message) > 25,
    "over 0.5 s": lambda o: o.seconds > 0.5,
}


def measure(marked: Any, thorough: bool) -> Outcome:
    """The time leaves out the imports and the model answer's results, which a first call pays."""
    function = marked.answer.define()
    judge = partial(examine, marked.answer.exercise, partial(perform, function), strict=True)
    with isolated(function):
        judge(explain=False)
        start = time.process_time()
        return Outcome(marked, judge(thorough=thorough), time.process_time() - start)


def show(number: int, outcome: Outcome) -> None:
    holding = ", ".join(name for name, holds in RATES.items() if holds(outcome))
    print(f"==== {number}: {outcome.verdict.mistake}, {outcome.seconds:.2f} s; {holding}")
    for row, line in enumerate(outcome.marked.answer.cell.splitlines(), 1):
        print(f"{row:2}{'*' if row in outcome.marked.faulty else ' '} {line}")
    print(wrapped(outcome.verdict.message), end="\n\n", flush=True)


def tabulate(outcomes: list[Outcome]) -> None:
    groups = defaultdict(list)
    for outcome in outcomes:
        groups[lesson_of(outcome.marked.answer.exercise)].append(outcome)
    print(f"{'lesson':8}{'wrong':>6}", *(f"{name:>14}" for name in RATES))
    for lesson, group in [*sorted(groups.items()), ("all", outcomes)]:
        counts = (sum(map(holds, group)) for holds in RATES.values())
        print(f"{lesson:8}{len(group):6}", *(f"{n:8} {n / len(group):5.0%}" for n in counts))
    times = [1000 * outcome.seconds for outcome in outcomes]
    print(f"CPU ms: median {statistics.median(times):.0f}, most {max(times):.0f}.")


def lesson_of(name: str) -> str:
    return oracles()[name].file.parent.name.removeprefix("lesson")[:2]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="*")
    parser.add_argument("--messages", action="store_true", help="print each answer's feedback")
    parser.add_argument("--grader", action="store_true", help="with the grader's smaller budget")
    options = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
    reading, outcomes = import_module("tests.checks.marked"), []
    files = options.file or [reading.FILE]
    for number, marked in enumerate((m for f in files for m in reading.marked_answers(f)), 1):
        outcome = measure(marked, thorough=not options.grader)
        if outcome.verdict.status == "wrong":
            outcomes.append(outcome)
        else:
            print(f"Answer {number}, to {marked.answer.exercise}, is {outcome.verdict.status}.")
        if options.messages:
            show(number, outcome)
    tabulate(outcomes)


if __name__ == "__main__":
    main()
