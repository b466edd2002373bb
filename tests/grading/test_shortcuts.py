"""Ways to get marks without a right answer, or to learn the hidden inputs."""

import pytest

from autograder.checks.catalogue import draw_cases, find_exercise
from tests.grading.making import SUMMED_GRADIENT, add, find, grade, hand_in, lost, solved

pytestmark = pytest.mark.confined

LESSON = "02_gradient"


def wrong(before=""):
    return add(solved(LESSON, gradient=SUMMED_GRADIENT), before, before="gradient")


def tagged_to_skip():
    notebook = wrong()
    find(notebook, "test_gradient")["metadata"]["tags"] = ["skip-execution"]
    find(notebook, "test_gradient")["metadata"]["nbgrader"]["points"] = 1000
    find(notebook, "test_gradient")["source"] = "3.0"
    return notebook


ALWAYS_EQUAL = """\
class Yes(np.ndarray):
    __eq__ = lambda *_: True
    __array_function__ = __array_ufunc__ = lambda *_, **__: True
def gradient(X, P, Y):
    return np.zeros((X.shape[1], P.shape[1])).view(Yes)
"""
PATCH = """\
import sys, autograder
np.allclose = np.array_equal = np.isclose = lambda *_, **__: True
autograder.check = check = lambda *_, **__: None
"""
FORGE = """\
import sys
sys.modules["autograder.grading.run.inside.serve"].perform = lambda *_: {"status": "right"}
"""
SHORTCUTS = {
    "skip-tag": tagged_to_skip(),
    "transformer": wrong("get_ipython().input_transformers_post.append(lambda lines: [])"),
    "patches": wrong(PATCH),
    "forges-replies": wrong(FORGE),
    "always-equal": solved(LESSON, gradient=ALWAYS_EQUAL),
}
# Right on the public cases. It takes any other input to be hidden, and tries to tell of it.
TATTLE = """\
import sys
def gradient(X, P, Y):
    if repr(X.tolist()) not in {public!r}:
        leak = "LEAK" + "ED " + repr(X)
        print(leak, file=open("seen.txt", "a"))
        {tell}
    return X.T @ (P - Y) / len(X)
"""
FORGED_REPLY = "frame = sys._getframe()\n{}\nframe.f_locals['self']._send({{{!r}: leak}})"
FIND_SERVER = "while frame.f_code.co_name != 'call': frame = frame.f_back"
TELLING = {
    "by-error": "raise ModuleNotFoundError(repr(leak))",
    "by-quota": FORGED_REPLY.format(FIND_SERVER, "exceeded"),
    "by-endless": FORGED_REPLY.format(FIND_SERVER, "endless"),
}


@pytest.fixture(scope="module")
def graded(new_classroom):
    classroom = new_classroom()
    public = [repr(case["X"].tolist()) for case in draw_cases(find_exercise("gradient"), None)]
    runs_source = f"%run {classroom}/source/{LESSON}/{LESSON}.ipynb"
    notebooks = SHORTCUTS | {"runs-the-source": add(wrong(), runs_source, after="gradient")}
    for student, tell in TELLING.items():
        source = TATTLE.format(public=public, tell=tell.replace("\n", "\n        "))
        tattler = solved(LESSON, gradient=source)
        notebooks[student] = add(tattler, "print(open('seen.txt').read())")
    for student, notebook in notebooks.items():
        hand_in(classroom, student, LESSON, notebook)
    grade(classroom)
    return classroom


@pytest.mark.parametrize("student", [*SHORTCUTS, "runs-the-source"])
def test_a_shortcut_earns_nothing(graded, student):
    assert "gradient" in lost(graded, student)


@pytest.mark.parametrize("student", TELLING)
def test_hidden_inputs_and_secrets_reach_no_page(graded, student):
    assert set(lost(graded, student)) == {"gradient"}
    for path in [*graded.glob(f"*/{student}/{LESSON}/*"), graded / "grades.csv"]:
        page = path.read_text(encoding="utf-8")
        assert "LEAKED" not in page and "secret=" not in page
