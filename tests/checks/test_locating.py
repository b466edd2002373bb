"""Edits of a learner's code find the line, and have no effect on anything."""

import json
import socket
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from autograder import check
from autograder.checks.calling import perform
from autograder.checks.examine import examine
from tests.answers import Answer

TRAIN = """
def train(X, Y, learning_rate, steps):
    n, d = X.shape
    W = np.zeros((d, Y.shape[1]))
    losses = []
    for step in range(steps):
        P = np.exp(X @ W) / np.exp(X @ W).sum(axis=1, keepdims=True)
        loss = -np.log(P[Y == 1]).mean()
        losses.append(loss)
        G = X.T @ (P - Y) / n
        W = W - learning_rate * G
    return W, losses
"""
SLIP = "    return X.T @ (P - Y) - len(X)"


def verdict_on(name, source, **options):
    return examine(
        name,
        partial(perform, Answer(name, source).define()),
        strict=True,
        **options,
    )


@pytest.mark.parametrize(
    ("right", "wrong", "line"),
    [
        ("        losses.append(loss)", "        pass", 4),
        ("losses.append(loss)", "losses += loss", 8),
        ("return W, losses", "return G, losses", 11),
        ("return W, losses", "return losses", 11),
        ("return W, losses", "return W, losses, P", 11),
        ("for step in", "for n in", 5),
        ("(d, Y.shape[1])", "(3, 3)", 3),
        ("W = W - learning", "W - learning", 10),
        ("        W = W -", "    W = W -", 10),
        ("(P - Y) / n", "P - Y / n", 9),
        ("* G", "* G\n        learning_rate *= 0.9", 11),
    ],
)
def test_a_slip_is_traced_to_its_line(right, wrong, line):
    verdict = verdict_on("train", TRAIN.replace(right, wrong), thorough=True)
    assert verdict.status == "wrong" and line in verdict.lines, verdict.message


def test_a_slip_in_a_helper_is_found_through_decorators_closures_and_any_script():
    source = """
        import functools
        def logged(function):
            return functools.wraps(function)(lambda *arguments: function(*arguments))
        def make(one):
            def gap(P, Y):
                écart = 'é' and P * Y
                return one * écart
            return gap
        gap = make(1)
        @logged
        def gradient(X, P, Y):
            return X.T @ gap(P, Y) / len(X)"""
    message = verdict_on("gradient", source, thorough=True).message
    assert "line 6, in gap:  écart = 'é' and P * Y\n" + " " * 37 + "^^^^^\n" in message


def test_of_one_misunderstanding_in_two_places_the_first_is_shown():
    source = """
        wins = np.sum(first == true and second != true)
        losses = np.sum(first != true and second == true)
        return wins, losses"""
    assert verdict_on("head_to_head", source, thorough=True).lines == (2,)


def test_without_source_the_verdict_stands():
    variables = {}
    exec(f"def gradient(X, P, Y):\n{SLIP}", variables)
    verdict = examine("gradient", partial(perform, variables["gradient"]), strict=True)
    assert verdict.status == "wrong" and verdict.lines == ()


def requests_made(source, **options):
    function, requests = Answer("gradient", source).define(), []

    def call(request):
        requests.append(request)
        return json.loads(json.dumps(perform(function, json.loads(json.dumps(request)))))

    return examine("gradient", call, strict=True, **options), requests


def test_the_search_repeats_exactly():
    verdict, requests = requests_made(SLIP)
    again, repeated = requests_made(SLIP)
    assert verdict.lines == (2,) and verdict == again
    assert [r.get("edits") for r in requests] == [r.get("edits") for r in repeated]


@pytest.mark.parametrize(
    ("source", "options"),
    [(SLIP, {"secret": "s"}), (SLIP, {"explain": False}), (SLIP.replace("- len", "/ len"), {})],
    ids=["hidden", "unexplained", "right"],
)
def test_no_edit_is_tried_where_no_line_will_be_shown(source, options):
    _, requests = requests_made(source, **options)
    assert not any("edits" in request or "trace" in request for request in requests)


def test_a_process_that_dies_in_a_repair_is_asked_no_more_and_the_verdict_stands():
    function, died = Answer("gradient", SLIP).define(), []

    def call(request):
        if died or "edits" in request:
            died.append(request)
            raise OSError
        return perform(function, request)

    assert examine("gradient", call).status == "wrong" and len(died) == 1


@pytest.mark.parametrize(
    "effect",
    [
        "open(PATH, 'a').write('x')",
        "np.savetxt(PATH, X)",
        "import os; os.mkdir(PATH)",
        "LOG.write('x'); LOG.flush()",
        "import socket; socket.create_connection(ADDRESS).close()",
        "import pandas; pandas.read_csv('http://%s:%d' % ADDRESS)",
        "NOTES.append(1); ARRAY[0] = 1; np.random.seed(1)",
    ],
)
def test_a_branch_that_only_an_edit_reaches_has_no_effect(effect, tmp_path):
    source = f"def gradient(X, P, Y):\n    if len(X) < 0:\n        {effect}\n{SLIP}"
    function = Answer("gradient", source).define()
    state = np.random.get_state()[1].copy()
    with socket.create_server(("127.0.0.1", 0)) as server, (tmp_path / "log").open("w") as log:
        variables = {"PATH": str(tmp_path / "made"), "LOG": log, "ADDRESS": server.getsockname()}
        variables |= {"NOTES": [], "ARRAY": np.zeros(1)}
        function.__globals__.update(variables)
        before, code = dict(function.__globals__), function.__code__
        assert examine("gradient", partial(perform, function), strict=True).status == "wrong"
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert [(path.name, path.stat().st_size) for path in tmp_path.iterdir()] == [("log", 0)]
    assert variables["NOTES"] == [] and variables["ARRAY"] == 0
    assert function.__code__ is code and function.__globals__.keys() == before.keys()
    assert (np.random.get_state()[1] == state).all()


@pytest.mark.parametrize(
    "loop",
    [
        "i = 0\n    while i < 2:\n        i += 1",
        "i = 0\n    while i < 2:\n        try: i += 1\n        except: pass",
        "a, b = [1], [1]\n    for i in range(70):\n        a = a + b",
        "a, b = 3, 1\n    for i in range(70):\n        a = a * b",
        "a, b = np.c_, [1]\n    list(b)",
        "a, b = [1], [1]\n    a.extend(map(float, b))",
        "a, b = [], [1]\n    for i in range(4):\n        a.append(b)\n    np.array(a)",
        "np.linalg.lstsq(X, np.exp(P)); np.linalg.pinv(X * (Y[:, :1] * 0))",
    ],
    ids=[
        "endless",
        "endless and catching",
        "doubling list",
        "squaring",
        "endless in C",
        "feeding itself",
        "holding itself",
        "LAPACK on infinity",
    ],
)
def test_an_edit_that_runs_away_is_halted_quietly(loop, capfd):
    tracer = sys.gettrace()
    source = f"def gradient(X, P, Y):\n    {loop}\n    return np.tan(X.T @ P @ Y.T @ Y)"
    with pytest.raises(AssertionError, match="not right yet"):
        check(Answer("gradient", source).define())
    assert sys.gettrace() is tracer and capfd.readouterr() == ("", "")


def test_a_library_that_an_edit_is_the_first_to_import_still_works():
    script = """
from autograder import check
from tests.answers import Answer
source = "if len(X) < 0:\\n    import pandas\\nreturn X.T @ (P - Y) // len(X)"
try:
    check(Answer("gradient", source).define())
except AssertionError:
    import pandas
    print(pandas.Series([1, 2]).sum())
"""
    root = Path(__file__).parents[2]
    run = subprocess.run([sys.executable, "-c", script], cwd=root, capture_output=True, text=True)
    assert run.stdout.strip() == "3", run.stderr


@pytest.mark.parametrize("value", ["out.append(None)", "out.append('nan')", "return 0"])
@pytest.mark.parametrize(
    "guard",
    [
        "if sum(row):\n        out.append(row[k] / sum(row))\n    else:",
        "try:\n        out.append(int(row[k]) / int(sum(row)))\n    except ZeroDivisionError:",
    ],
)
def test_a_sound_guard_is_not_blamed_alone_for_what_it_guards(guard, value):
    source = f"out = []\nfor k, row in enumerate(counts):\n    {guard}\n        {value}\nreturn out"
    with pytest.raises(AssertionError) as failure:
        check(Answer("recall_per_class", source).define())
    assert value in str(failure.value) or not failure.value.lines
