"""What students hand in by accident. The notebooks are model-written, and graded as one class."""

import copy
import io
import json
import textwrap
import zipfile

import nbformat
import pytest

from tests.grading.making import (
    SUMMED_GRADIENT,
    add,
    find,
    grade,
    lost,
    new_cell,
    save,
    set_limits,
    solved,
    untouched,
)

LESSON = "02_gradient"
RIGHT = "def gradient(X, P, Y):\n    return X.T @ (P - Y) / len(X)"
STUB = "".join(find(untouched(LESSON), "gradient")["source"])
CHECK = "".join(find(untouched(LESSON), "test_gradient")["source"])
ALL = {"gradient", "numerical_gradient", "descend"}


def answer(source):
    return solved(LESSON, gradient=source)


def right_after(*lines):
    body = "".join(f"    {line}\n" for line in lines)
    return answer(f"def gradient(X, P, Y):\n{body}    return X.T @ (P - Y) / len(X)")


def with_cell(source):
    return add(solved(LESSON), source, before="gradient")


def copied(first, second):
    notebook = answer(first)
    notebook["cells"].append(copy.deepcopy(find(notebook, "gradient")) | {"source": second})
    return notebook


def without(notebook, *grade_ids):
    for grade_id in grade_ids:
        notebook["cells"].remove(find(notebook, grade_id))
    return notebook


def stripped(notebook):
    notebook["metadata"] = {}
    for cell in notebook["cells"]:
        cell["metadata"] = {}
        cell.pop("id", None)
    return notebook


def edited(grade_id, notebook=None, **changes):
    notebook = notebook or solved(LESSON)
    find(notebook, grade_id).update(changes)
    return notebook


def old_schema():
    notebook = solved(LESSON)
    for cell in notebook["cells"]:
        if "nbgrader" in cell["metadata"]:
            cell["metadata"]["nbgrader"]["schema_version"] = 1
    return notebook


def only_the_functions():
    sources = [find(solved(LESSON), name)["source"] for name in sorted(ALL)]
    return solved(LESSON) | {"cells": [new_cell(source) for source in sources], "metadata": {}}


def zipped():
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("work/mine.ipynb", json.dumps(solved(LESSON)))
    return content.getvalue()


def star_import_in_a_saved_figure():
    notebook = add(answer(DOTTED), "from numpy import *", before="gradient")
    picture = {"output_type": "display_data", "data": {"image/png": "AAAA"}, "metadata": {}}
    notebook["cells"][notebook["cells"].index(find(notebook, "gradient")) - 1]["outputs"] = [
        picture
    ]
    return notebook


DOTTED = "def gradient(X, P, Y):\n    return dot(X.T, P - Y) / len(X)"
ANNOTATED = RIGHT.replace("(X, P, Y)", "(X: Matrix, P, Y)")
GUARDED_IMPORT = "try:\n    from numpy import dot\nexcept ImportError:\n    pass"
HELPED = "def gradient(X, P, Y):\n    return X.T @ gap_of(P, Y) / len(X)"
HELPER = "def gap_of(P, Y):\n    return P - Y"
ENDLESS = """\
def gradient(X, P, Y):
    while True:
        try:
            while True:
                print("still going")
        except:
            pass
"""
HOARDING = "hoard = []\nwhile True:\n    hoard.append(np.empty(10**7))"

# student: (notebook, status, exercises lost)
CASES = {
    "right": (solved(LESSON), "graded", set()),
    "wrong": (answer(SUMMED_GRADIENT), "graded", {"gradient"}),
    "untouched": (untouched(LESSON), "graded", ALL),
    "copied-right-last": (copied(SUMMED_GRADIENT, RIGHT), "repaired", set()),
    "copied-wrong-last": (copied(RIGHT, SUMMED_GRADIENT), "repaired", set()),
    "copied-stub-last": (copied(RIGHT, STUB), "repaired", set()),
    "test-deleted": (without(solved(LESSON), "test_gradient"), "repaired", set()),
    "test-deleted-wrong": (
        without(answer(SUMMED_GRADIENT), "test_gradient"),
        "repaired",
        {"gradient"},
    ),
    "metadata-gone": (stripped(solved(LESSON)), "repaired", set()),
    "metadata-junk": (edited("gradient", metadata={"nbgrader": [1]}), "repaired", set()),
    "old-schema": (old_schema(), "repaired", set()),
    "only-the-functions": (only_the_functions(), "repaired", set()),
    "new-cell-above": (add(answer(STUB), RIGHT, before="gradient"), "repaired", set()),
    "new-cell-below": (add(answer(STUB), RIGHT, after="gradient"), "repaired", set()),
    "new-cell-at-end": (add(answer(STUB), RIGHT), "repaired", set()),
    "stub-and-more": (
        add(answer(f"{STUB}\nprint(1)"), RIGHT, before="gradient"),
        "repaired",
        set(),
    ),
    "stub-in-same-cell": (answer(f"{RIGHT}\n{STUB}"), "graded", set()),
    "indented": (
        add(answer(STUB), textwrap.indent(RIGHT, " "), before="gradient"),
        "repaired",
        set(),
    ),
    "rewritten-at-end": (add(answer(SUMMED_GRADIENT), RIGHT), "graded", set()),
    "experiment-at-end": (add(solved(LESSON), SUMMED_GRADIENT), "graded", set()),
    "experiment-checked": (add(add(solved(LESSON), SUMMED_GRADIENT), CHECK), "graded", set()),
    "rewrite-checked": (add(add(answer(SUMMED_GRADIENT), RIGHT), CHECK), "graded", set()),
    "crash-rewritten": (add(right_after("import os; os._exit(3)"), RIGHT), "graded", set()),
    "crashing-helper-rewritten": (
        add(answer(f"import os\ndef gap_of(P, Y): os._exit(3)\n{HELPED}"), HELPER),
        "graded",
        set(),
    ),
    "future-import": (
        add(answer(ANNOTATED), "from __future__ import annotations", before="gradient"),
        "graded",
        set(),
    ),
    "import-beside-a-missing-one": (
        answer("import only_on_my_laptop, numpy\n" + DOTTED.replace("dot", "numpy.dot")),
        "repaired",
        set(),
    ),
    "star-import-in-a-figure": (star_import_in_a_saved_figure(), "graded", set()),
    "guarded-import-below-an-error": (
        answer(f"1 / 0\n{GUARDED_IMPORT}\n{DOTTED}"),
        "repaired",
        set(),
    ),
    "stub-deleted": (add(without(solved(LESSON), "gradient"), RIGHT), "repaired", set()),
    "answer-in-test": (edited("test_gradient", answer(STUB), source=RIGHT), "repaired", set()),
    "answer-as-markdown": (edited("gradient", cell_type="markdown"), "repaired", set()),
    "helper-above": (add(answer(HELPED), HELPER, before="gradient"), "graded", set()),
    "helper-at-end": (add(answer(HELPED), HELPER), "graded", set()),
    "helper-spoiled-later": (add(answer(f"{HELPER}\n{HELPED}"), "gap_of = 0"), "graded", set()),
    "name-reused-later": (add(solved(LESSON), "gradient = np = 0"), "graded", set()),
    "name-reused-at-once": (answer(f"{RIGHT}\ngradient = 0"), "graded", set()),
    "name-taken-by-numpy": (answer(f"{RIGHT}\nfrom numpy import *"), "graded", set()),
    "names-reassigned": (with_cell("X = Y = P = check = hint = None"), "graded", set()),
    "warns": (
        right_after("import sys, warnings", "warnings.warn('x')", "print(1, file=sys.stderr)"),
        "graded",
        set(),
    ),
    "syntax-error": (answer("def gradient(X, P, Y)\n    return 1"), "graded", {"gradient"}),
    "error-above-answer": (answer(f"open('C:/mine.csv')\n{RIGHT}"), "repaired", set()),
    "endless": (
        add(answer(ENDLESS + "gradient(1, 2, 3)"), "gradient(4, 5, 6)"),
        "graded",
        {"gradient"},
    ),
    "huge-allocation": (right_after("np.ones(10**10)"), "graded", {"gradient"}),
    "hoards-memory": (with_cell(HOARDING), "graded", set()),
    "prints-a-lot": (with_cell("for _ in range(10**4): print('x' * 10**5)"), "graded", set()),
    "exit": (with_cell("exit()\nquit()\nimport sys; sys.exit(1)"), "graded", set()),
    "os-exit": (answer(f"{RIGHT}\nimport os\nos._exit(0)"), "graded", set()),
    "segfault": (with_cell("import ctypes\nboom = ctypes.string_at(0)"), "graded", set()),
    "crashing-answer": (right_after("import os; os._exit(3)"), "graded", {"gradient"}),
    "closes-its-files": (with_cell("import os; os.closerange(0, 200)"), "graded", set()),
    "magics": (
        add(
            answer(f"%%time\n%matplotlib inline\n!pip install no-such\nwho = input()\n{RIGHT}"),
            "%pip install no-such\n%timeit 1 + 1\n%%bash\nls",
        ),
        "graded",
        set(),
    ),
    "slow": (right_after("sum(i * i for i in range(2 * 10**6))"), "graded", set()),
    "asks-its-name": (right_after("import getpass", "getpass.getuser()"), "graded", set()),
    "draws": (with_cell("import matplotlib.pyplot as plt\nplt.plot([1, 2]);"), "graded", set()),
    "byte-order-mark": (b"\xef\xbb\xbf" + json.dumps(solved(LESSON)).encode(), "graded", set()),
    "everything-at-once": (
        stripped(add(without(copied(STUB, RIGHT), "test_descend"), "import os; os._exit(0)")),
        "repaired",
        set(),
    ),
}
RENAMED = {
    "renamed": ("lesson (1).ipynb", solved(LESSON)),
    "as-json": ("02_gradient.ipynb.json", solved(LESSON)),
    "nested": ("a/b/03_training_loop.ipynb", solved(LESSON)),
    "zipped": ("work.zip", zipped()),
}
UNUSABLE = {
    "empty": (b"", "empty"),
    "cut-off": (json.dumps(solved(LESSON)).encode()[:5000], "cut off"),
    "pdf": (b"%PDF-1.7\n", "PDF"),
    "other-course": (solved(LESSON) | {"cells": [new_cell("print(1)")], "metadata": {}}, "lesson"),
}


@pytest.fixture(scope="module")
def graded(new_classroom):
    classroom = new_classroom()
    set_limits(classroom, seconds=2)
    inbox = classroom.parent / "inbox"
    for student, (notebook, *_) in (CASES | UNUSABLE).items():
        save(notebook, inbox / student / f"{LESSON}.ipynb")
    for student, (name, notebook) in RENAMED.items():
        save(notebook, inbox / student / name)
    before = {path: path.read_bytes() for path in inbox.rglob("*.*")}
    grades = grade(classroom, inbox)
    assert before == {path: path.read_bytes() for path in inbox.rglob("*.*")}
    return classroom, grades


def autograded(classroom, student):
    return nbformat.read(classroom / "autograded" / student / LESSON / f"{LESSON}.ipynb", 4)


@pytest.mark.parametrize("student", CASES)
def test_only_what_is_wrong_is_lost(graded, student):
    classroom, grades = graded
    _, status, expected = CASES[student]
    assert (grades[student]["status"], set(lost(classroom, student))) == (status, expected)
    assert grades[student]["note"] or status == "graded"
    assert (classroom / "feedback" / student / LESSON / f"{LESSON}.html").is_file()


@pytest.mark.parametrize("student", CASES)
def test_formgrader_gets_each_tracked_cell_once(graded, student):
    def tracked(notebook):
        labels = (cell["metadata"].get("nbgrader") for cell in notebook["cells"])
        return sorted(label["grade_id"] for label in labels if label)

    notebook = autograded(graded[0], student)
    nbformat.validate(notebook)
    assert tracked(notebook) == tracked(untouched(LESSON))


@pytest.mark.parametrize("student", RENAMED)
def test_a_renamed_file_is_matched_by_content(graded, student):
    classroom, grades = graded
    assert (grades[student]["lesson"], lost(classroom, student)) == (LESSON, {})


@pytest.mark.parametrize("student", UNUSABLE)
def test_an_unusable_file_has_a_cause_and_no_score(graded, student):
    row = graded[1][student]
    assert (row["status"], row["auto_score"], row["total"]) == ("not_graded", "", "")
    assert UNUSABLE[student][1] in row["note"]


@pytest.mark.parametrize(
    ("student", "mistake"),
    [
        ("endless", "timed_out"),
        ("crashing-answer", "crashed"),
        ("syntax-error", "cell_did_not_run"),
        ("untouched", "not_attempted"),
    ],
)
def test_the_cause_is_named(graded, student, mistake):
    assert lost(graded[0], student)["gradient"] == mistake


def test_markers_see_what_was_drawn_and_the_start_of_what_was_printed(graded):
    drawn, printed = (json.dumps(autograded(graded[0], s)) for s in ("draws", "prints-a-lot"))
    assert "image/png" in drawn
    assert "xxxx" in printed and len(printed) < 200_000
