"""What is right in a real kernel, on a student's own machine, is never given a final 0."""

import itertools
import os
import re
from dataclasses import replace

import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_output
from nbgrader.utils import determine_grade

from autograder.grading.repair.assignment import load_assignment
from tests.grading.making import save
from tests.grading.plain_assignments import notebook_of

STUB = "# YOUR CODE HERE\nraise NotImplementedError()"
# Ways to get 1 into `one#` that work only at home, and the cause of each. # makes names unique.
OBSTACLES = [
    ("import math, at_home as lib#\none# = lib#.ONE", "module:at_home"),
    (
        "try:\n    from at_home import ONE as one#\nexcept Exception:\n    one# = 0",
        "module:at_home",
    ),
    ("import string\none# = string.NEWER", "versions:NEWER"),
    ("one# = int(open('HOME/data/one').read())", "path:HOME/data/one"),
    ("import glob\none# = len(glob.glob('HOME/data/o*'))", "path:HOME/data"),
    ("one# = int(open('mine.txt').read())", "file:mine.txt"),
    ("!mkdir out#\none# = open('out#/a', 'w').write('x')", "shell:mkdir"),
    ("!mkdir to#\nimport numpy\none# = numpy.save('to#/a', 0) or 1", "shell:mkdir"),
    ("lines# = !echo a\none# = len(lines#)", "shell:echo"),
    ("word# = 'a'\nlines# = %sx echo $word#\none# = len(lines#)", "shell:echo"),
    ("import os\none# = 1 + os.system('true')", "process"),
    (
        "from multiprocessing import Pool\nwith Pool(1) as p#:\n    one# = p#.apply(abs, [1])",
        "process",
    ),
    (
        "from concurrent.futures import ProcessPoolExecutor\n"
        "with ProcessPoolExecutor(1) as p#:\n    one# = p#.submit(abs, 1).result()",
        "process",
    ),
    (
        "import sys\nsys.path.append('HOME/data')\nfrom shared import ONE as one#",
        "path:HOME/data",
    ),
    ("import pwd\none# = len(pwd.getpwuid(0)[:1])", "confinement"),
    ("one# = int(hasattr(get_ipython(), 'kernel'))", "kernel"),
    ("import os\none# = int(os.environ.get('AT_HOME', 0))", "variable"),
    ("import numpy\none# = numpy.empty(2**28).ndim", "memory"),
    ("with open('big', 'wb') as f#:\n    one# = f#.truncate(2**27) // 2**27", "quota:size"),
]
# Ways for it to reach the test, which calls `get#()`.
ROUTES = [
    "OBSTACLE\nget# = lambda: one#",
    "def get#():\n    return helper#()\ndef helper#():\n    return one#\nOBSTACLE",
    "box# = []\nget# = box#.pop\nOBSTACLE\nbox#.append(one#)\nget# = box#.pop",
    "box# = {}\ndef keep#(x):\n    box#[0] = x\ndef get#():\n    return box#.get(0)\n"
    "OBSTACLE\nkeep#(one#)",
    "class Box#:\n    x = 0\nOBSTACLE\nBox#.x = one#\ndef get#():\n    return Box#.x",
    "def get#():\n    INDENTED\n    return one#",
]
TEST = "assert get#() == 1"
# Ways in which Python can read what a command prints.
CAPTURES = [
    "%%bash --out said\nCOMMAND",
    "%%script sh --out said\nCOMMAND",
    "%%capture said\n!COMMAND",
    "%%capture said\n%%bash\nCOMMAND",
    "%%sx --out said\nCOMMAND",
    "!!COMMAND",
    "import contextlib, io\nwith contextlib.redirect_stdout(io.StringIO()) as text:\n"
    "    !COMMAND\nsaid = text.getvalue()",
]


def numbered(pairs, home=""):
    return [
        tuple(re.sub(r"(?<=\w)#", str(n), text).replace("HOME/", f"{home}/") for text in pair)
        for n, pair in enumerate(pairs)
    ]


def by_way_of(route, code):
    return route.replace("OBSTACLE", code).replace("INDENTED", code.replace("\n", "\n    "))


@pytest.fixture
def marks(mark, tmp_path):
    def run(pairs, work=None, shortfalls=None):
        given = notebook_of([(STUB, test) for _, test in pairs])
        assignment = load_assignment(save(given, tmp_path / "given.ipynb"), {}, {})
        return mark(work or notebook_of(pairs), replace(assignment, shortfalls=shortfalls)).marks

    return run


@pytest.mark.confined
def test_what_works_only_at_home_is_held_for_its_true_cause(marks, tmp_path):
    cases = list(itertools.product(OBSTACLES, ROUTES))
    pairs = [(by_way_of(route, code), TEST) for (code, _), route in cases]
    save(b"ONE = 1", tmp_path / "at_home.py")
    save(b"import string; string.NEWER = 1", tmp_path / "ipython/profile_default/startup/new.py")
    save(b"1", tmp_path / "mine.txt")
    save(b"ONE = 1", tmp_path / "data" / "shared.py")
    save(b"1", tmp_path / "data" / "one")
    settings = os.environ | {"AT_HOME": "1", "IPYTHONDIR": str(tmp_path / "ipython")}
    at_home = NotebookClient(notebook_of(numbered(pairs, tmp_path)))
    cells = at_home.execute(cwd=tmp_path, env=settings).cells
    assert {determine_grade(cell)[0] for cell in cells[1::2]} == {2}

    for (code, cause), route in cases:  # each by itself, so that no other can be its excuse
        alone = numbered([(by_way_of(route, code), TEST)], tmp_path)
        (only,) = marks(alone, shortfalls=frozenset())  # the model answer has passed
        assert (only.score, only.held_for) == (None, cause.replace("HOME", str(tmp_path))), route


@pytest.mark.parametrize("before", ["", "said = None"])
def test_whatever_reads_a_commands_output_is_held(marks, tmp_path, before):
    test = "assert 'seven' in str(getattr(said, 'stdout', said))"
    cases = [
        [
            (before, ""),
            (capture.replace("COMMAND", command), "said = _\n" * ("!!" in capture) + test),
        ]
        for capture, command in itertools.product(CAPTURES, ["echo se''ven", "printf se''ven"])
    ]
    every = notebook_of([pair for case in cases for pair in case])
    NotebookClient(every).execute(cwd=tmp_path)  # which raises if a test fails
    for case in cases:
        mark = marks(case, shortfalls=frozenset())[-1]
        assert (mark.score, mark.held_for.partition(":")[0]) == (None, "shell"), case


@pytest.mark.confined
def test_a_wrong_answer_beside_an_obstacle_is_final(marks, tmp_path):
    save(b"1", tmp_path / "data" / "one")
    wrong = "def get#():\n    return 2"
    pairs = [(f"{wrong}\n{code}", TEST) for code, _ in OBSTACLES]
    pairs += [
        ("import math, seaborn_like\ndef get#():\n    return math.floor(2.5)", TEST),
        ("import gone as sns\ndata# = [2]\nsns.heatmap(data#)\nget# = data#.pop", TEST),
        ("import gone\nx# = gone.x\nx# = 2\nget# = lambda: x#", TEST),
        ("import mimetypes, pickletools\nget# = lambda: len(mimetypes.knownfiles)", TEST),
        (wrong, f"{TEST}\nimport gone"),
        (STUB, f"import gone\n{TEST}"),
    ]
    assert [mark.score for mark in marks(numbered(pairs, tmp_path))] == [0] * len(pairs)


@pytest.mark.parametrize(
    ("answer", "test", "cause"),
    [
        ("a = 1", "from nose_like.tools import eq_\neq_(a, 1)", "module:nose_like"),
        ("from gone import *\na = one()", "assert a == 1", "module:gone"),
        ("%%bash\ntouch made", "import os\nassert os.path.exists('made')", "shell:touch"),
        ("!pip install x\n!ls\nopen('a', 'w').write('2')", "assert open('a').read() == '1'", ""),
        ("import numpy\nnumpy.gone()\na = 1", "assert a == 1", "versions:gone"),
        (
            "import gone as sns\nsns.plot()",
            "import pylab as plt\nassert plt.gca().lines",
            "module:gone",
        ),
        ("while input() == 'x':\n    pass\na = open('a', 'w').name", "assert a == 'b'", ""),
        ("%store -r a", "assert a", "kernel"),
        (
            "import os\nopen('a', 'w')\nos.utime('a', (1, 1))",
            "import os\nassert os.stat('a')[8] == 1",
            "confinement",
        ),
        ("while input() != 'q':\n    pass\na = 1", "assert a", "input"),
        ("import signal\nf = lambda: signal.raise_signal(signal.SIGSEGV)", "f()", "crash"),
        ("import os\nf = lambda: os._exit(0)", "f()", ""),
        ("class A: pass\na = A().gone", "assert a", ""),
        ("def f(): raise PermissionError('no')", "f()", ""),
    ],
)
def test_the_cause_is_the_one_that_the_test_depends_on(marks, answer, test, cause):
    (only,) = marks([(answer, test)])
    assert (only.score, only.held_for) == (None if cause else 0, cause)


@pytest.mark.parametrize(("cell", "score"), [(0, 0), (1, 0), (None, None)])
def test_a_failure_that_the_student_saw_too_is_final(marks, cell, score):
    pairs = [("import gone\na = gone.a", "assert a")]
    errors = (
        ("ModuleNotFoundError", "No module named 'gone'"),
        ("NameError", "name 'a' is not defined"),
    )
    work = notebook_of(pairs)
    if cell is not None:
        name, text = errors[cell]
        work.cells[cell].outputs = [new_output("error", ename=name, evalue=text, traceback=[])]
    assert marks(pairs, work)[0].score == score


def test_partial_credit_outlasts_a_hold(marks):
    (only,) = marks([("a = 0\nimport gone\na = gone.a", "0.5 + a")])
    assert (only.score, only.auto_score) == (None, 0.5)


def test_a_student_is_told_nothing_that_came_from_a_hidden_test(mark, tmp_path):
    given = save(notebook_of([(STUB, "")]), tmp_path / "given.ipynb")
    assignment = load_assignment(given, {"test0": "f('hidden_input')"}, {})
    (only,) = mark(notebook_of([("def f(x):\n    __import__(x)", "")]), assignment).marks
    assert only.held_for == "module:hidden_input"  # which only the instructor sees
    assert "hidden_input" not in only.label + only.message


def test_what_a_kernel_offers_earns_the_points_that_it_does_there(marks, tmp_path):
    pairs = [
        ("%timeit -n 2 -r 1 abs(1)\na = 1", "assert a"),
        ("def f(x):\n    %timeit -n1 abs(x)\n    return 1", "assert f(2)"),
        ("t = %timeit -o -q -n 2 -r 3 abs(1)", "assert (t.loops, t.repeat) == (2, 3)"),
        ("%%capture said\nprint(1)", "assert said.stdout == '1\\n'"),
        ("%%capture\nb = 1", "assert b"),
        ("c = 0", "%%capture said\nassert c"),
        (
            "import asyncio\nlater = asyncio.ensure_future(asyncio.sleep(0, 7))",
            "assert await later == 7",
        ),
        ("import sys", "assert sys.stdout.writable()"),
    ]
    cells = NotebookClient(notebook_of(pairs), allow_errors=True).execute(cwd=tmp_path).cells
    assert [mark.score for mark in marks(pairs)] == [determine_grade(c)[0] for c in cells[1::2]]


def test_recursion_goes_as_deep_as_in_a_kernel_that_has_completed_a_name(marks):
    assert marks([("def deep(n):\n    return n and deep(n - 1)", "assert not deep(2500)")])[0].score


def test_nbgraders_variable_is_set(marks):
    test = "import os\nassert os.environ['NBGRADER_EXECUTION'] == 'autograde'"
    assert marks([("", test)])[0].score == 2
