"""Students get a check as data, and it judges as the instructor's own does."""

import json
import re
from functools import partial

import numpy as np
import pytest

from autograder.checks import catalogue, published
from autograder.checks.calling import perform
from autograder.checks.examine import examine
from autograder.errors import CourseError
from autograder.grading.repair.check_calls import CheckCall
from autograder.handout.publishing import published_checks
from tests.answers import all_answers
from tests.grading.making import find, grade, hand_in, lost, save
from tests.handout.unpacking import outputs_of, standalone

ANSWERS = list(all_answers())


@pytest.fixture
def as_a_student(tmp_path, monkeypatch):
    """Installs some published checks, in place of all others."""

    def install(files):
        for name, content in files.items():
            save(content, tmp_path / "installed" / name.rpartition("/")[2])
        for module in published, catalogue:
            monkeypatch.setattr(module, "INSTALLED", tmp_path / "installed")
        monkeypatch.setattr(catalogue, "oracles", dict)
        monkeypatch.syspath_prepend(tmp_path / "installed")
        catalogue.use_earlier_handouts(tmp_path)

    yield install
    monkeypatch.undo()
    catalogue.use_earlier_handouts(tmp_path)
    catalogue.use_class_checks(tmp_path / "nowhere")


def verdict(name, function):
    found = examine(name, partial(perform, function))
    return found.status, found.mistake


def test_the_courses_checks_give_the_same_verdicts(as_a_student):
    """For each exercise, on its first right answer and its first and last wrong ones."""
    answers = []
    for name in catalogue.exercises():
        right, wrong = ([a for a in ANSWERS if (a.exercise, a.right) == (name, r)] for r in (1, 0))
        answers += [right[0], wrong[0], wrong[-1]]
    before = [verdict(answer.exercise, answer.define()) for answer in answers]
    as_a_student(published_checks(map(CheckCall, catalogue.exercises())))
    assert [verdict(answer.exercise, answer.define()) for answer in answers] == before


def test_a_standalone_notebook_and_the_grader_give_the_same_verdicts(classroom, tmp_path):
    lesson = "10_costs_and_calibration"
    notebook = json.loads(*standalone(tmp_path, "--lesson", 10, "--class-dir", classroom).values())
    for name, edit in {
        "balanced_accuracy": None,
        "cheapest_class": {"P @ costs": "P @ costs.astype(int)"},
        "calibration_table": {"if inside.any()": "if happened[inside].any()"},
        "fit_temperature": {".mean()": ".sum() / len(P)"},
        "table_model": {"not values.is_unique": "values.nunique() <= 10"},
    }.items():
        model = catalogue.oracles()[name].answer
        text = model.edited(edit) if edit else model.text
        find(notebook, name)["source"] = re.sub(r".*### (BEGIN|END).*", "", text)
    hand_in(classroom, "ada", lesson, notebook)
    grade(classroom)
    lost_points = lost(classroom, "ada").keys() - {"weights_or_costs"}  # a written answer
    shown = outputs_of(notebook)
    accepted, refused = (set(re.findall(rf"{mark} (\w+) is", shown)) for mark in "✓✗")
    assert accepted == {"balanced_accuracy", "fit_temperature"}
    assert refused == lost_points == {"cheapest_class", "calibration_table", "table_model"}


def test_a_quality_that_is_only_checked_in_secret_is_left_out():
    (content,) = published_checks([CheckCall("softmax", "values")]).values()
    assert b"whole_matrix_sum" in content and not re.search(b"high_and_low|weak_shift", content)


CHECK = """
import functools, re
from dataclasses import dataclass
from typing import NamedTuple
import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
import helping
from autograder.checks.model import Case, Exercise, Mistake

def reference(x):
    return np.cumsum(x) * 7.25

class Bounds(NamedTuple):
    low: float
    def holds(self, value):
        return np.min(value) >= self.low

@dataclass
class Rule:
    bounds: Bounds
    words: frozenset

@functools.cache
def depth(n, step=-1):
    return 0 if n == 0 else 1 + depth(n + step)

RULE, DIGIT, ALL = Rule(Bounds(-100), frozenset("ab")), re.compile(r"\\d"), np.s_[:]

def judge(complaint, value, case):
    assert depth(2) == 2 and DIGIT.match("1") and expit(0) == 0.5 and LogisticRegression().C
    return "" if RULE.bounds.holds(helping.twice(value[ALL])) else complaint

def equal_to(number):
    return lambda attempt: (attempt.value == number).all()

def cases(rng):
    for n in 3, 4, 6:
        x = rng.normal(size=n)
        yield Case({"x": x}, reference(x))

first, second = lambda a: all(a.value == x1 * a.case["x"]), lambda a: all(a.value == -a.case["x"])
x1 = 3
EXERCISES = [Exercise("running", cases, ["Add."], judge=functools.partial(judge, "Low."), mistakes=[
    Mistake("tripled", "", "", observed=first),
    Mistake("negated", "", "", observed=second),
    Mistake("backwards", "", "", gives=lambda case: reference(case["x"][::-1])),
    Mistake("never", "", "", observed=equal_to(5)),
])]
"""
HELPING = b"def twice(v):\n    return 2 * v\ndef secret(x):\n    return x.cumsum() * 7.25\n"


def publish(tmp_path, check):
    save(check.encode(), tmp_path / "checks" / "running.py")
    save(HELPING, tmp_path / "checks" / "helping.py")
    catalogue.use_class_checks(tmp_path / "checks")
    return published_checks([CheckCall("running")])


def test_code_that_must_travel_goes_without_the_rest_of_its_file(tmp_path, as_a_student):
    files = publish(tmp_path, CHECK)
    code = str(json.loads(*files.values())["code"])
    assert "judge" in code and not re.search("cumsum|reference|secret|rng", code)
    as_a_student(files)
    assert verdict("running", lambda x: np.cumsum(x) * 7.25) == ("right", None)
    assert verdict("running", lambda x: 3 * x) == ("wrong", "tripled")
    assert verdict("running", lambda x: -x) == ("wrong", "negated")
    assert verdict("running", lambda x: np.cumsum(x[::-1]) * 7.25) == ("wrong", "backwards")


@pytest.mark.parametrize(
    ("code", "culprit"),
    [
        ("lambda a: reference(a.case['x']) is None", "reference"),
        ("lambda a: helping.secret(a.case['x']) is None", "secret"),
        ("lambda a, solve=lambda case: case['x'].cumsum() * 7.25: solve(a.case)", "<lambda>"),
    ],
)
def test_code_that_would_pass_as_an_answer_is_refused(tmp_path, as_a_student, code, culprit):
    with pytest.raises(CourseError, match=f"running.py.*`{culprit}`.*passes as an answer"):
        publish(tmp_path, CHECK.replace("equal_to(5)", code))
