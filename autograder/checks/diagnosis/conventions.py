"""Recognise an answer that expects its arguments in another form, by giving it that form.

Other tutorials hold classes as numbers, examples as columns and so on. If the answer is right once
its arguments are converted, then that is its mistake, however its code is written.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations
from operator import itemgetter
from typing import Any

import numpy as np

from autograder.checks.comparing import right_results, same
from autograder.checks.diagnosis.finding import Finding
from autograder.checks.diagnosis.inquiry import Inquiry
from autograder.checks.display import listed
from autograder.checks.model import RESULT, Attempt

Arguments = dict[str, Any]
Conversion = Callable[[Arguments], Arguments]  # gives just the arguments that it changes
Convention = tuple[Finding, Conversion, Callable[[Any], Any]]  # the last converts a right result
MOST_TRIES = 5


def other_convention(inquiry: Inquiry) -> Finding | None:
    if inquiry.exercise.probe:
        return None
    about = inquiry.first.case.about
    alike = [a.case for a in inquiry.failures if a.case.about == about][:MOST_TRIES]
    conventions = [*_arrays(inquiry), *_numbered(inquiry), *_layouts(inquiry)]
    for finding, conversion, convert in conventions:
        tried = (inquiry.answer.repeat(case, conversion(case.arguments)) for case in alike)
        if all(_is_right(attempt, convert) for attempt in tried):
            return finding
    return None


def _is_right(attempt: Attempt, convert: Callable[[Any], Any]) -> bool:
    results = right_results(attempt.case)
    return attempt.right or (
        bool(results and attempt.parts)
        and all(any(same(attempt.parts[p], convert(x)) for x in results[p]) for p in results)
    )


def _each(convert: Callable[[Any], Any], names: Sequence[str]) -> Conversion:
    return lambda arguments: {name: convert(arguments[name]) for name in names}


def _flat_lists(arguments: Arguments) -> list[str]:
    lists = {name: value for name, value in arguments.items() if isinstance(value, list)}
    return [n for n, items in lists.items() if all(isinstance(x, str | int | float) for x in items)]


def _arrays(inquiry: Inquiry) -> Iterator[Convention]:
    """Each choice of lists to pass as arrays, since an answer may need only some converted."""
    lists = _flat_lists(inquiry.first.case.arguments)
    for names in (choice for size in range(len(lists)) for choice in combinations(lists, size + 1)):
        given = "is a plain list" if len(names) == 1 else "are plain lists"
        message = (
            f"Your function works on NumPy arrays, but in this task {listed(names)} {given}. A "
            "list can't compare or pick many items at once. `np.asarray` makes an array of one."
        )
        finding = Finding("needs_array", "works on arrays but not on lists", message)
        yield finding, _each(np.array, names), np.asarray


def _numbered(inquiry: Inquiry) -> Iterator[Convention]:
    arguments = inquiry.first.case.arguments
    for name in (name for name, value in arguments.items() if _is_one_hot(value)):
        message = (
            f"Your function would work if `{name}` held class numbers, as in some tutorials. Here "
            f"`{name}` is one-hot: a row for each example, with a 1 in the column of its class."
        )
        finding = Finding("class_numbers", f"one-hot {name} used as class numbers", message)
        yield finding, _each(partial(np.argmax, axis=1), [name]), np.asarray
    classes = set(arguments.get("classes", ()))
    labels = [n for n in _flat_lists(arguments) if n != "classes" and set(arguments[n]) <= classes]
    # Without a crash, an answer that sorts the classes would also be right for positions.
    if labels and inquiry.first.error:
        for first, as_count in [(0, False), (1, False), (0, True)]:
            message = (
                f"Your function would work if {listed(labels)} held numbers that count the classes "
                "off, as in some tutorials. Here a label can be anything, such as a word. Its "
                "position is where it stands in the list `classes`."
            )
            finding = Finding("labels_as_positions", "labels used as positions", message)
            yield finding, partial(_as_positions, labels, first, as_count), np.asarray


def _is_one_hot(value: Any) -> bool:
    is_table = isinstance(value, np.ndarray) and value.ndim == 2
    return is_table and bool(np.isin(value, (0, 1)).all() and (value.sum(axis=1) == 1).all())


def _as_positions(labels: list[str], first: int, as_count: bool, arguments: Arguments) -> Arguments:
    classes = list(arguments["classes"])
    positions = {n: np.array([classes.index(x) + first for x in arguments[n]], int) for n in labels}
    count = len(classes)
    return positions | {"classes": count if as_count else list(range(first, first + count))}


def _layouts(inquiry: Inquiry) -> Iterator[Convention]:
    shapes, first = inquiry.exercise.shapes, inquiry.first
    tables = [name for name in first.case.arguments if shapes.get(name, "").startswith("n ")]
    if tables and first.error:
        message = (
            "Your function would work on tables with a column for each example, as some tutorials "
            f"have them. Here each example is a row of {listed(tables)}."
        )
        finding = Finding("examples_as_columns", "examples taken to be columns", message)
        yield finding, _each(np.transpose, tables), np.transpose
    if tables and first.error and shapes.get(RESULT, "").startswith("n"):
        message = (
            "Your function is right for one example, given as a flat row. Here it is given a whole "
            f"table, with a row of {listed(tables)} for each example, and must handle every row."
        )
        finding = Finding("one_example_only", "written for a single example", message)
        yield finding, _each(itemgetter(0), tables), itemgetter(0)
