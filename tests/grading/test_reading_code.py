"""What is worked out from a notebook's code, without running any."""

import pytest

from autograder.grading.repair.parsing import read_code
from autograder.grading.repair.recognise import SubmittedCell
from autograder.grading.run.plan import NotebookCode
from autograder.grading.run.self_contained import is_self_contained

USES_G = "def f(x):\n    return g(x)"
G = "def g(x):\n    return np.sum(x)"
NUMPY = "import numpy as np"


@pytest.mark.parametrize(
    "cells",
    [
        [NUMPY, USES_G, G, NUMPY, "X = np.ones(3)\nprint(f(X))"],
        ["H = 1e-5", "def f(x, h=H, k=(1, -2)):\n    from math import exp\n    return exp(x) * h"],
        ["def f(x):\n    raise NotImplementedError()", "def f(x):\n    return misspelt"],
        ["def f(X):\n    X[0] = 1\n    return X", "X = []", "%matplotlib inline\n!ls"],
        ["def f(x)\n    return 1"],
    ],
)
def test_self_contained(cells):
    assert is_self_contained("f", cells)


@pytest.mark.parametrize(
    "cells",
    [
        ["cols = ['a']", "def f():\n    return cols"],
        ["H = 1", "def f():\n    return H", "H = 2"],
        ["H = 1", "def f():\n    return H", "def g():\n    global H\n    H = 2"],
        ["H = 1", "def f():\n    return H", "for H in range(3): pass"],
        ["H = 1", "def f():\n    return H", "print(H := 2)"],
        ["H = len(X)", "def f(h=H):\n    return h"],
        ["def f(seen=[]):\n    return seen"],
        ["def f():\n    f.calls += 1"],
        ["@memo\ndef f():\n    return 1"],
        [NUMPY, USES_G, G, "def g(x):\n    return 0"],
        [NUMPY, USES_G, G, "np.sum = max"],
        [NUMPY, USES_G, G, "import math as np"],
        [NUMPY, USES_G, G, "from scipy import *"],
        [NUMPY, USES_G, G, "exec(text)"],
        [NUMPY, USES_G, G, "%run other.py"],
        [NUMPY, USES_G, G, "%%cython\npass"],
        [NUMPY, USES_G, "if X:\n    def g(x): return 1"],
        [NUMPY, "def f():\n    return np.loadtxt('a.csv')"],
        ["from pandas import read_csv as get", "def f():\n    return get('a.csv')"],
        ["def f():\n    return open('a').read()"],
        ["from helpers import g", USES_G],
        ["def f():\n    import helpers\n    return helpers.g()"],
        ["def f():\n    return _"],
    ],
)
def test_not_self_contained(cells):
    assert not is_self_contained("f", cells)


@pytest.mark.parametrize(
    ("source", "kept"),
    [
        ("Jane Doe\nimport numpy\n\nx = 1", ["import numpy", "x = 1"]),
        ("It's mine\nx = 1", ["x = 1"]),
        ("x = [\n1,\n]\ny = (\nz = 2", ["x = [", "1,", "]", "z = 2"]),
        ("def f():\n    return 1\n    y =\nz = 2", ["def f():", "    return 1", "z = 2"]),
        ("def f():\n    x = 1\n    y =\n    return 1\nz = 2", ["z = 2"]),
        ("for x in y:\n    a = 1\n    b =", []),
        ("%matplotlib inline\nx = !ls\nlen?", ["%matplotlib inline", "x = !ls", "len?"]),
    ],
)
def test_only_whole_valid_statements_are_kept(source, kept):
    assert [line for line in read_code(source).source.split("\n") if line.strip("#")] == kept


@pytest.mark.parametrize(
    ("own", "needed"),
    [
        ("print(1)", []),
        ("X = [2]\nprint(X)", []),
        ("def f(X):\n    return X", []),
        ("I think that X is small.", []),
        ("print(X)", ["X = [1]"]),
        ("def f(a=X): pass", ["X = [1]"]),
        ("%time X", ["X = [1]"]),
        ("def f():\n    return Y", ["X = [1]", "Y = X"]),
        ("eval(name)", ["X = [1]", "draw(X)", "Y = X"]),
    ],
)
def test_a_quick_run_has_only_the_demonstrations_that_are_likely_needed(own, needed):
    def ours(*sources):
        return [SubmittedCell("code", source, is_shipped=True) for source in sources]

    cells = [*ours("import lib", "X = [1]", "draw(X)"), SubmittedCell("code", own), *ours("Y = X")]
    whole, _ = NotebookCode(cells).likely_needed()
    assert [cell.source for cell in cells[1:] if cell.is_shipped and cell in whole] == needed
