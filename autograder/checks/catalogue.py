"""Find the exercises, the course's, a class's own or a handout's, and draw their cases."""

import difflib
import hashlib
import pkgutil
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, lru_cache, partial
from importlib import import_module
from pathlib import Path

import numpy as np

from autograder.checks import exercises as lessons
from autograder.checks.class_checks import ClassChecks, read_class_checks, usual_folder
from autograder.checks.model import BrokenCheck, Case, Exercise
from autograder.checks.model_answer import class_answer, course_answer
from autograder.checks.oracle import Oracle
from autograder.checks.published import INSTALLED, KEPT, published_files, read_published
from autograder.class_folder import ClassFolder

_folder, _work = usual_folder(), Path().resolve()


def use_class_checks(folder: Path) -> None:
    """From now on, also know the exercises in this folder. They win over ours of the same name."""
    global _folder
    _folder = folder.resolve()
    class_checks.cache_clear()
    oracles.cache_clear()


def use_earlier_handouts(work: Path) -> None:
    """From now on, also know the checks kept in this learner's folder, not the current one's."""
    global _work
    _work = work.resolve()
    _published.cache_clear()


def exercises() -> dict[str, Exercise]:
    return _published() | {name: oracle.exercise for name, oracle in oracles().items()}


def find_exercise(name: str, quality: str | None = None) -> Exercise:
    """Raises a ValueError that says why there is no such check."""
    exercise = exercises().get(name)
    for text, problem in class_checks().broken:
        if exercise is None or f'"{name}"' in text.replace("'", '"'):
            raise BrokenCheck(f"The check for {name} can't be used, because of {problem}")
    if exercise is None:
        if _published() and not difflib.get_close_matches(name, exercises(), cutoff=0.85):
            raise ValueError(f"Your handout has no check for {name}. Install one with its lesson.")
        near = difflib.get_close_matches(name, exercises(), n=1)
        advice = f"Did you mean {near[0]!r}?" if near else f"There are: {', '.join(exercises())}."
        raise ValueError(f"There is no exercise called {name!r}. {advice}")
    if quality not in (None, *exercise.qualities):
        known = " and ".join(map(repr, exercise.qualities)) or "none"
        raise ValueError(f"{name} has no quality called {quality!r}; it has {known}.")
    return exercise


@lru_cache(maxsize=256)
def draw_cases(exercise: Exercise, secret: str | None) -> tuple[Case, ...]:
    """The public cases, or the hidden ones that belong to a secret. Raises BrokenCheck."""
    seed = hashlib.sha256(repr((exercise.name, secret)).encode()).digest()
    oracle = oracles().get(exercise.name)
    example = oracle.example() if oracle and secret is None else []
    return (*example, *exercise.cases(np.random.default_rng(list(seed))))


def model_answers(names: Iterable[str]) -> list[str]:
    """The code from which these exercises' results come, for those that have a model answer."""
    texts = []
    for name in sorted(oracles().keys() & set(names)):
        with suppress(BrokenCheck):
            texts += [oracles()[name].answer.setting(), oracles()[name].answer.text]
    return texts


@cache
def oracles() -> dict[str, Oracle]:
    own, folder = class_checks(), _folder.parent if _folder else Path()
    return _course_oracles() | {
        name: Oracle(exercise, own.files[name], partial(class_answer, name, ClassFolder(folder)))
        for name, exercise in own.exercises.items()
    }


@cache
def _course_oracles() -> dict[str, Oracle]:
    found = pkgutil.walk_packages(lessons.__path__, f"{lessons.__name__}.")
    modules = [import_module(module.name) for module in found if not module.name.endswith("_probe")]
    return {
        e.name: Oracle(e, Path(str(module.__file__)), partial(course_answer, e.name))
        for module in modules
        for e in vars(module).values()
        if isinstance(e, Exercise)
    }


@cache
def class_checks() -> ClassChecks:
    return read_class_checks(_folder) if _folder else ClassChecks()


@cache
def _published() -> dict[str, Exercise]:
    files, found = published_files(_work).values(), {}
    if files:
        sys.path += [str(INSTALLED), str(_work / KEPT)]  # for the probes
    for path in (path for path in files if path.suffix == ".json"):
        try:
            found[path.stem] = read_published(path)
        except Exception:
            if path.parent == INSTALLED:  # one kept from an older release may no longer load
                raise
    return found
