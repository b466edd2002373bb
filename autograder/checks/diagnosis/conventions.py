"""Recognise an answer that expects its arguments in another form, by giving it that form.

Other tutorials hold classes as numbers, examples as columns and so on. If the answer is right once
its arguments are converted, then that is its mistake, however its code is written.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations
from operator import itemgetter
from typing import Any

import numpy as np

from autograder.checks.comparing import has_right_form, right_results, same
from autograder.checks.diagnosis.differences import one_difference
from autograder.checks.diagnosis.finding import Finding, together
from autograder.checks.diagnosis.inquiry import Inquiry
from autograder.checks.diagnosis.known import known_mistake
from autograder.checks.diagnosis.slips import whole_repair
from autograder.checks.display import listed, quote
from autograder.checks.locating.search import Extent
from autograder.checks.model import RESULT, Attempt

Arguments = dict[str, Any]
Conversion = Callable[[Arguments], Arguments]  # gives just the arguments that it changes


def _converted(inquiry: Inquiry, conversion: Conversion) -> Inquiry:
    answer = inquiry.answer.converting(conversion)
    return Inquiry(answer, [answer.attempt(a.case) for a in inquiry.attempts], inquiry.hidden)


def _tried(inquiry: Inquiry, conversion: Conversion) -> Attempt:
    return inquiry.answer.converting(conversion).attempt(inquiry.shown.case)


def needs_array(inquiry: Inquiry) -> Finding | None:
    """The answer fails on the lists that the task gives it, and does better with arrays."""
    shown = inquiry.shown
    lists = [name for name, value in shown.case.arguments.items() if _is_flat_list(value)]
    if not lists:
        return None
    # After a crash, it may need one argument as an array and another as the list that it is.
    if not (shown.error or _does_better(shown, _tried(inquiry, partial(_as_arrays, lists)))):
        return None
    choices = (c for size in range(len(lists)) for c in combinations(lists, size + 1))
    better = [c for c in choices if _does_better(shown, _tried(inquiry, partial(_as_arrays, c)))]
    for names in better:
        converted = _converted(inquiry, partial(_as_arrays, names))
        if not converted.has_wrong_result:
            return _array_finding(names, "is right for NumPy arrays")
    if not better or _is_one_slip(inquiry):
        return None
    finding = _array_finding(names, "is written for NumPy arrays")
    if both := _with_the_rest(finding, converted):
        return both
    # A crash explains itself, but a list that is compared as a whole silently gives False.
    also = "There is more to mend after that, so run the check again."
    return None if shown.error else replace(finding, where=also)


def _is_flat_list(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, str | int | float) for item in value)


def _as_arrays(names: Sequence[str], arguments: Arguments) -> Arguments:
    return {name: np.array(arguments[name]) for name in names}


def _array_finding(names: Sequence[str], claim: str) -> Finding:
    cure = "\n".join(f"    {name} = np.asarray({name})" for name in names)
    given = "is a plain list" if len(names) == 1 else "are plain lists"
    message = (
        f"Your function {claim}, but in this task {listed(names)} {given}. A list can't do all "
        f"that an array can, such as compare or pick many items at once. Begin with:\n\n{cure}"
    )
    return Finding("needs_array", "works on arrays but not on lists", message)


def _does_better(before: Attempt, after: Attempt) -> bool:
    gave_nothing = before.error or (before.parts and _is_blank(before))
    return after.right or bool(gave_nothing and after.parts and not _is_blank(after))


def _is_blank(attempt: Attempt) -> bool:
    return not any(part.astype(bool).any() for part in attempt.parts.values())


def _is_one_slip(inquiry: Inquiry) -> bool:
    """One edit that accounts for everything is a better explanation than two findings."""
    repair = inquiry.repair
    return bool(repair and repair.extent >= Extent.ONE_QUALITY and not repair.edits[0].after)


def _with_the_rest(finding: Finding, converted: Inquiry) -> Finding | None:
    """The finding, with whatever is wrong once the arguments are converted, if that is known."""
    if not all(has_right_form(a) for a in converted.attempts if not a.case.about):
        return None
    other = known_mistake(converted) or one_difference(converted) or whole_repair(converted)
    return together([finding, other]) if other else None


def parameter_order(inquiry: Inquiry) -> Finding | None:
    names = list(inquiry.shown.case.arguments)
    for definition in inquiry.source.definitions[:1]:
        own = definition.parameters[: len(names)]
        if own != names and sorted(own) == sorted(names):
            message = (
                f"It is called as `{inquiry.exercise.name}({', '.join(names)})`, but your `def` "
                "line has those names in another order, so they get the wrong values:"
            )
            where = quote(definition.line(definition.tree))
            return Finding("parameter_order", "parameters in another order", message, where)
    return None


def other_convention(inquiry: Inquiry) -> Finding | None:
    shown = inquiry.shown
    if inquiry.exercise.probe:
        return None
    for finding, conversion in _conventions(inquiry):
        if _does_better(shown, _tried(inquiry, conversion)):
            converted = _converted(inquiry, conversion)
            pairs = zip(inquiry.attempts, converted.attempts, strict=True)
            if sum(after.right and not before.right for before, after in pairs) > 1:
                return finding
            if (
                shown.error
                and not _is_one_slip(inquiry)
                and (both := _with_the_rest(finding, converted))
            ):
                return both
    return None


def _conventions(inquiry: Inquiry) -> Iterator[tuple[Finding, Conversion]]:
    arguments = inquiry.shown.case.arguments
    for name in (name for name, value in arguments.items() if _is_one_hot(value)):
        message = (
            f"Your function treats `{name}` as a list of class numbers, as some tutorials do. Here "
            f"`{name}` is one-hot: a row for each example, with a 1 in the column of its class."
        )
        finding = Finding("class_numbers", f"one-hot {name} used as class numbers", message)
        yield finding, partial(_as_class_numbers, name)
    # Without a crash, an answer that sorts the classes would also be right for positions.
    # Positions come in an array, so it has to crash on words in an array too.
    labels = _labels(arguments)
    if labels and inquiry.shown.error and _tried(inquiry, partial(_as_arrays, labels)).error:
        message = (
            f"Your function needs {listed(labels)} to hold numbers that count the "
            "classes off, as some tutorials have them. Here a label can be anything, such as a "
            "word. Its position is where it stands in the list `classes`."
        )
        finding = Finding("labels_as_positions", "labels used as positions", message)
        for first, as_count in [(0, False), (1, False), (0, True)]:
            note = " `classes` is that list itself, not the number of classes." * as_count
            conversion = partial(_as_positions, labels, first, as_count)
            yield replace(finding, message=message + note), conversion


def _is_one_hot(value: Any) -> bool:
    is_table = isinstance(value, np.ndarray) and value.ndim == 2
    return is_table and bool(np.isin(value, (0, 1)).all() and (value.sum(axis=1) == 1).all())


def _as_class_numbers(name: str, arguments: Arguments) -> Arguments:
    return {name: arguments[name].argmax(axis=1)}


def _labels(arguments: Arguments) -> list[str]:
    """The arguments that are drawn from the one called `classes`."""
    classes = set(arguments.get("classes", ()))
    lists = [name for name, value in arguments.items() if _is_flat_list(value)]
    return [name for name in lists if name != "classes" and set(arguments[name]) <= classes]


def _as_positions(labels: list[str], first: int, as_count: bool, arguments: Arguments) -> Arguments:
    classes = list(arguments["classes"])
    positions = {n: np.array([classes.index(x) + first for x in arguments[n]], int) for n in labels}
    count = len(classes)
    return positions | {"classes": count if as_count else list(range(first, first + count))}


def other_layout(inquiry: Inquiry) -> Finding | None:
    """The answer is written for examples as columns, or for one example."""
    shapes, shown = inquiry.exercise.shapes, inquiry.shown
    tables = [name for name in shown.case.arguments if shapes.get(name, "").startswith("n ")]
    if shown.case.expected is None:
        return None
    if not tables or not shown.error or inquiry.exercise.probe or _is_one_slip(inquiry):
        return None

    def holds(convert: Callable[[Any], Any]) -> bool:
        """Whether the answer is right when arguments and result are converted alike."""
        answer = inquiry.answer.converting(lambda given: {n: convert(given[n]) for n in tables})
        attempts = (answer.attempt(a.case) for a in inquiry.attempts if not a.case.about)
        return all(
            any(same(a.parts.get(part), x) for right in rights for x in (right, convert(right)))
            for a in attempts
            for part, rights in right_results(a.case).items()
        )

    if holds(np.transpose):
        message = (
            "Your function is written for tables with a column for each example, as some tutorials "
            f"have them. Here each example is a row of {listed(tables)}."
        )
        return Finding("examples_as_columns", "examples taken to be columns", message)
    if shapes.get(RESULT, "").startswith("n") and holds(itemgetter(0)):
        message = (
            "Your function is right for one example, given as a flat row. Here it is given a whole "
            f"table, with a row of {listed(tables)} for each example, and must handle every row."
        )
        return Finding("one_example_only", "written for a single example", message)
    return None
