"""Make the students' copy of a check: its public cases and results, and no way to compute them."""

import inspect
import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from importlib import import_module
from math import ceil, log10
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from autograder.checks.calling import perform
from autograder.checks.calling.quiet import no_warnings
from autograder.checks.catalogue import class_checks, draw_cases, exercises, oracles
from autograder.checks.diagnosis.known import outcome
from autograder.checks.model import BrokenCheck, Case, Exercise, Mistake, Model
from autograder.checks.structures import judge_structure
from autograder.checks.trying import Answer
from autograder.errors import CourseError
from autograder.grading.repair.check_calls import CheckCall
from autograder.handout.packing import Packer, given_fields

FOLDER = "autograder/bundled/checks"


def published_checks(calls: Iterable[CheckCall]) -> dict[str, bytes]:
    """The files that these visible checks need, by their place in the package."""
    qualities: dict[str, set[str | None]] = {}
    for call in calls:
        qualities.setdefault(call.exercise, set()).add(call.quality)
    # A helper that travels with one check may be the answer to another.
    known = (exercises()[name] for name in [*qualities, *class_checks().exercises])
    others = [exercise for exercise in known if not exercise.probe and _is_usable(exercise)]
    files: dict[str, bytes] = {}
    try:
        for name, visible in qualities.items():
            with no_warnings():
                files |= _files(exercises()[name], visible, others)
    except BrokenCheck as error:
        raise CourseError(str(error)) from error
    return {f"{FOLDER}/{name}": content for name, content in sorted(files.items())}


def _is_usable(exercise: Exercise) -> bool:
    try:
        return bool(draw_cases(exercise, None))
    except BrokenCheck:
        return False


def _files(
    exercise: Exercise, visible: set[str | None], others: list[Exercise]
) -> dict[str, bytes]:
    qualities = tuple(q for q in exercise.qualities if q in visible or None in visible)
    cases = [case for case in draw_cases(exercise, None) if case.quality in (None, *qualities)]
    packer = Packer()
    with oracles()[exercise.name].blaming_the_file():
        data = _data(replace(exercise, qualities=qualities), cases, packer)
        probes = _probe_modules(case.probe or exercise.probe for case in cases)
        for function in [*packer.taken, *(f for m in probes for f in _functions_in(m))]:
            for other in dict.fromkeys([exercise, *others]):
                _refuse_an_answer(function, other)
    files = {f"{_short(m.__name__)}.py": Path(str(m.__file__)).read_bytes() for m in probes}
    return files | {f"{exercise.name}.json": json.dumps(data, separators=(",", ":")).encode()}


def _data(exercise: Exercise, cases: list[Case], packer: Packer) -> dict[str, Any]:
    def fields(instance: Any, *left_out: str) -> Any:
        given = {k: v for k, v in given_fields(instance).items() if k not in left_out}
        if probe := given.get("probe"):
            given["probe"] = _short(probe)
        return packer.pack(given)

    def results(mistake: Mistake, model: Model) -> list[Any]:
        return [_result(model, case) if mistake.covers(case) else None for case in cases]

    def shortened(case: Case) -> Case:
        if exercise.judge is not judge_structure:  # an author's judge may compare more strictly
            return case
        expected, *also = (_shortened(one, case, 4) for one in [case.expected, *case.also])
        return replace(case, expected=expected, also=also or ())

    names = {case.name for case in cases}
    return {
        "exercise": fields(exercise, "cases", "mistakes", "landmarks"),
        "cases": [fields(shortened(case)) for case in cases],
        "mistakes": [
            [fields(m, "gives"), [results(m, model) for model in m.models]]
            for m in exercise.mistakes
            if names >= {*m.on, *m.right_on}
        ],
        "landmarks": [exercise.landmarks(case) for case in cases],
        "code": packer.code,
    }


def _result(model: Model, case: Case) -> dict[str, Any] | None:
    """A mistake's result, with each part as nested lists. None if it raises."""
    parts = outcome(model, case)
    return parts and {k: np.asarray(_shortened(v, case, 2)).tolist() for k, v in parts.items()}


def _shortened(result: Any, case: Case, spare_digits: int) -> Any:
    """A result with only a few more digits than the case's tolerance can tell apart."""
    if isinstance(result, dict):
        return {name: _shortened(part, case, spare_digits) for name, part in result.items()}
    if not (isinstance(result, np.ndarray) and result.dtype == float):
        return result
    form = f"%.{spare_digits + ceil(-log10(max(case.tolerance, 1e-15)))}g"
    return np.reshape([float(form % number) for number in result.ravel().tolist()], result.shape)


def _short(name: str) -> str:
    """A probe's name in a handout, where the course's have no package, like a class's."""
    module, colon, function = name.partition(":")
    return re.sub(r"^autograder\.checks\.exercises\.(\w+)\.", r"\1_", module) + colon + function


def _probe_modules(probes: Iterable[str | None]) -> list[ModuleType]:
    """The modules of these probes, and any other probe that one of them imports."""
    names = sorted({probe.partition(":")[0] for probe in probes if probe})
    modules = [import_module(name) for name in names if name.endswith("_probe")]
    for module in modules:
        text = Path(str(module.__file__)).read_text("utf-8")
        imported = map(import_module, re.findall(r"(?m)^\s*(?:from|import) (\w+_probe)\b", text))
        modules += [other for other in imported if other not in modules]
    return modules


def _functions_in(module: ModuleType) -> Iterator[Callable[..., Any]]:
    members = inspect.getmembers(module, inspect.isfunction)
    return (f for _, f in members if sys.modules.get(f.__module__) is module)


def _refuse_an_answer(function: Callable[..., Any], exercise: Exercise) -> None:
    if not (inspect.isfunction(function) and _solves(function, exercise)):
        return
    raise BrokenCheck(
        f"students would receive `{function.__name__}` (line {function.__code__.co_firstlineno} of "
        f"{Path(function.__code__.co_filename).name}), which passes as an answer to "
        f"{exercise.name}. A judge, a probe and a mistake's test go to students with all that they "
        "call. Compute what they need in `cases`, and read it from `case.expected` or `case.facts`"
    )


def _solves(function: Callable[..., Any], exercise: Exercise) -> bool:
    """Whether it is right on the public cases, given their arguments singly or in a Case."""
    cases = [case for case in draw_cases(exercise, None) if not case.clue]
    names = list(cases[0].arguments)

    def given_a_case(*arguments: Any) -> Any:
        return function(Case(dict(zip(names, arguments, strict=True))))

    def is_right(candidate: Callable[..., Any]) -> bool:
        answer = Answer(exercise, partial(perform, candidate))
        return all(answer.attempt(case).right for case in cases)

    count = function.__code__.co_argcount
    return (count == 1 and is_right(given_a_case)) or (count >= len(names) and is_right(function))
