"""Time and memory: slow code gets its full time, and a limit that costs points is named."""

import math

import pytest
from traitlets.config import Config

from autograder.errors import CourseError
from autograder.grading.limits import MB, Limits
from autograder.grading.run import allowance
from autograder.grading.run.allowance import NeedsMoreTime
from autograder.grading.run.limit_settings import limits_for
from autograder.grading.run.process import StudentProcess
from tests.grading.making import add, assignment_of, faults, solved

LESSON = "02_gradient"
RIGHT = "def gradient(X, P, Y):\n    return X.T @ (P - Y) / len(X)"
SLOW_CELL = "import time\nfor _ in range(4):\n    time.sleep(0.3)\n    one = _ / 3"
SLOW_CALL = RIGHT.replace("\n", "\n    import time\n    time.sleep(1.2 * (len(X) == 1))\n")
# Only waiting can tell that this never ends.
ENDLESS = "import time\ndef gradient(X, P, Y):\n    while len(X):\n        time.sleep(0.1)"


@pytest.fixture(autouse=True)
def short_first_look(monkeypatch):
    monkeypatch.setattr(allowance, "SHORT_SECONDS", 0.6)


def answer(source, above=""):
    return add(solved(LESSON, gradient=source), above, before="gradient")


def texts(marked):
    return [note.text for note in marked.notes]


@pytest.mark.parametrize("notebook", [answer(f"{RIGHT} * one", SLOW_CELL), answer(SLOW_CALL)])
def test_slow_code_waits_its_turn_and_then_gets_its_points(mark, notebook):
    with pytest.raises(NeedsMoreTime):
        mark(notebook, assignment_of(LESSON), patient=False)
    marked = mark(notebook, assignment_of(LESSON))
    assert (faults(marked), texts(marked)) == ({}, [])


def test_an_endless_cell_that_no_answer_needs_is_not_waited_for(mark):
    notebook = answer(f"{RIGHT} * 2", "import time\ntime.sleep(1e6)")
    marked = mark(notebook, assignment_of(LESSON), patient=False)
    assert faults(marked).keys() == {"gradient"}
    assert "no points depend on it" in texts(marked)[0]


@pytest.mark.confined  # a new Python would spend so short a limit on its imports
def test_an_endless_answer_gets_the_full_time_once(mark, monkeypatch):
    ask, given = StudentProcess.ask, []

    def watched(process, action, allowed, **arguments):
        given.append(allowed.seconds)
        reply = ask(process, action, allowed, **arguments)
        given.pop()
        return reply

    monkeypatch.setattr(StudentProcess, "ask", watched)
    notebook = add(answer(ENDLESS), "gradient(X, P, Y)")
    marked = mark(notebook, assignment_of(LESSON, limits=Limits(1.5)))
    assert faults(marked) == {"gradient": "timed_out"}
    assert given.count(1.5) == 1
    assert "gradient was stopped by the grader after 1.5 seconds" in texts(marked)


def test_a_loop_that_provably_never_ends_is_cut_short(mark, monkeypatch):
    monkeypatch.setattr(allowance, "SHORT_SECONDS", 30)
    notebook = answer("def gradient(X, P, Y):\n    row = 0\n    while row < 3:\n        P = P + 0")
    marked = mark(notebook, assignment_of(LESSON), patient=False)
    assert faults(marked) == {"gradient": "timed_out"}
    assert "while row < 3" in marked.marks[0].message


@pytest.mark.confined
@pytest.mark.parametrize(("megabytes", "lost"), [(256, {"gradient"}), (1024, set())])
def test_the_memory_limit_is_the_assignments(mark, megabytes, lost):
    notebook = answer(RIGHT.replace("\n", "\n    np.empty(400 * 2**17)\n"))
    marked = mark(notebook, assignment_of(LESSON, limits=Limits(memory_bytes=megabytes * MB)))
    assert faults(marked) == dict.fromkeys(lost, "held:memory")
    assert ("gradient needed more than the grader's 256 MB of memory" in texts(marked)) == bool(
        lost
    )


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, Limits(60, 1024 * MB)),
        ({"ExecutePreprocessor": {"timeout": 120}}, Limits(120)),
        ({"Execute": {"timeout": None}}, Limits(math.inf)),
        ({"Execute": {"timeout": -1}}, Limits(math.inf)),
        ({"Execute": {"timeout": 10}, "GradingLimits": {"seconds": 90}}, Limits(90)),
        ({"GradingLimits": {"assignments": {"other": {"seconds": 5}}}}, Limits()),
        (
            {"GradingLimits": {"seconds": 90, "assignments": {LESSON: {"memory_mb": 2048}}}},
            Limits(90, 2048 * MB),
        ),
    ],
)
def test_the_most_specific_setting_wins(settings, expected):
    assert limits_for(Config(settings), LESSON) == expected


@pytest.mark.parametrize("wrong", [{"secs": 5}, {"seconds": "long"}, {"memory_mb": 2}])
def test_a_bad_setting_is_named(wrong):
    with pytest.raises(CourseError, match=next(iter(wrong))):
        limits_for(Config({"GradingLimits": {"assignments": {LESSON: wrong}}}), LESSON)
