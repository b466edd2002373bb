"""What a student is told about a failed plain test, and what they are never told."""

import json
import random
import re
from dataclasses import replace

import nbformat
import pytest

from autograder.class_folder import ClassFolder
from autograder.classroom.create import create_class
from autograder.grading.explain import marks
from autograder.grading.explain.replaying import Replayer
from autograder.grading.limits import Limits
from autograder.grading.mark_notebook import mark_notebook
from autograder.grading.model import NOT_ATTEMPTED
from autograder.grading.run.launchers import Unconfined
from autograder.grading.run.process import StudentProcess
from tests.grading.making import grade, hand_in
from tests.grading.plain_assignments import notebook_of, released
from tests.launching import why_unconfined

searches = pytest.mark.skipif(bool(why_unconfined()), reason="edits are only run confined")

MODEL = """\
def mean(numbers):
    ### BEGIN SOLUTION
    classified_total = 0
    for number in numbers:
        classified_total += number
    return classified_total / len(numbers)
    ### END SOLUTION"""
TEST = """\
assert mean([1, 3]) == 2, "Did you divide by the length?"
### BEGIN HIDDEN TESTS
assert mean([70707, 80808, 90909]) == 80808, "classified message"
### END HIDDEN TESTS"""
SECRETS = re.compile("70707|80808|90909|classified")
RIGHT = """\
def mean(numbers):
    total = 0
    for number in numbers:
        total += number
    return total / len(numbers)"""

GIVEN_LINE = "a = 3\n### BEGIN SOLUTION\nb = a * 4\n### END SOLUTION"
TWO_SLIPS = RIGHT.replace("+=", "=").replace("len(numbers)", "len(nums)")


@pytest.fixture
def told(mark, tmp_path):
    """The marks for these answers to an assignment of (model answer, test) pairs."""

    def run(*answers, pairs=((MODEL, TEST),)):
        assignment, answered = released(tmp_path, notebook_of(pairs), limits=Limits(seconds=1))
        work = answered({f"answer{number}": answer for number, answer in enumerate(answers)})
        return mark(work, assignment).marks

    return run


def lines_shown(mark):
    advice = mark.message.partition("passes all its tests")[2]
    return [int(number) for number in re.findall(r"line (\d+), in", advice)]


@pytest.mark.parametrize(
    ("test", "shown"),
    [
        (TEST, ["assert mean([1, 3]) == 2", "mean([1, 3]) is 4", "Did you divide by the length?"]),
        (
            "for xs, wanted in [([2], 2), ([2, 6], 4)]:\n    assert mean(xs) == wanted",
            ["xs is [2, 6]", "mean(xs) is 8", "wanted is 4"],
        ),
        ("got = mean([1, 5])\nassert got == 3", ["got = mean([1, 5])", "got is 6"]),
        ("if mean([1, 5]) != 3:\n    raise ValueError('Too big')", ["is 6", "Too big"]),
        (
            "import numpy as np\nnp.testing.assert_allclose(mean([1, 5]), np.array(3))",
            ["mean([1, 5]) is 6", "Not equal to tolerance"],
        ),
        (
            "def same(xs, y):\n    assert mean(xs) == y\nsame([4, 4], 4)",
            ["same([4, 4], 4)", "mean(xs) is 8"],
        ),
        ("assert all(mean([n, n]) == n for n in (0, 3, 5))", ["n is 3"]),
        ("%time 1\nassert mean([1, 5]) == 3, 'Divide'", ["line 2", "Divide"]),
        ("assert mean(7) == 7", ["TypeError", "return sum(numbers)"]),
    ],
)
def test_a_visible_failure_is_shown_with_its_values(told, test, shown):
    [mark] = told("def mean(numbers):\n    return sum(numbers)", pairs=[(MODEL, test)])
    assert [text for text in shown if text not in mark.message] == []


def test_the_values_are_those_of_the_turn_that_failed(told):
    test = "for xs in [[1, 1], [0, 5, 1]]:\n    assert mean(xs) > 0"
    [mark] = told("def mean(numbers):\n    return 6 / numbers.pop(0)", pairs=[(MODEL, test)])
    assert "xs is [0, 5, 1]" in mark.message
    assert "mean(xs) is" not in mark.message


def test_an_error_in_the_answers_cell_is_shown(told):
    assert "SyntaxError" in told("def mean(numbers)\n    return 2")[0].message


def test_an_import_that_grading_went_past_is_not_given_as_the_cause(told):
    [mark] = told("import no_such_module\ndef mean(numbers):\n    return sum(numbers)")
    assert "mean([1, 3]) is 4" in mark.message
    assert "no_such_module" not in mark.message


def test_only_an_untouched_answer_is_not_attempted(told):
    assert told()[0].mistake == NOT_ATTEMPTED
    assert told(RIGHT.replace("total = 0", "raise NotImplementedError()"))[0].mistake == ""


@searches
@pytest.mark.parametrize(
    ("model", "test", "answer", "lines"),
    [
        (MODEL, TEST, RIGHT.replace("+=", "="), [4]),
        (MODEL, TEST, "\n%matplotlib inline\n" + RIGHT.replace("len(numbers)", "len(nums)"), [7]),
        (MODEL, TEST, RIGHT.replace("    return", "        return"), [5]),
        (MODEL, "assert mean([4]) == 4\n" + TEST, TWO_SLIPS, [4, 5]),
        (MODEL, TEST, RIGHT.replace("total = 0", "pass"), [4]),
        (MODEL, TEST, "import no_such_module\n" + RIGHT.replace("+=", "="), [5]),
        (MODEL, TEST, "def mean(numbers):\n    return", []),
        ("xs = [1, 2]", "assert xs == [1, 2]", "xs = [2, 1]\nxs = xs.sort()", [2]),
        (GIVEN_LINE, "assert b == 12", "a = 3\nb = a * 3", [2]),
        ("a = 3\nb = a * 4", "assert b == 12", "a = 3\nb = a + 4", [2]),
        (
            "class Box:\n    def area(self, side):\n        return side * side",
            "assert Box().area(3) == 9",
            "class Box:\n    def area(self, side):\n        return side + side",
            [3],
        ),
    ],
)
def test_the_faulty_line_is_shown_and_the_score_stays(told, model, test, answer, lines):
    [mark] = told(answer, pairs=[(model, test)])
    assert mark.auto_score == 0
    assert lines_shown(mark) == lines


@searches
def test_each_edit_starts_from_the_variables_as_they_were(told):
    pairs = [("seen = [1]", "assert seen"), ("seen.append(5)", "assert seen == [1, 5]")]
    assert lines_shown(told("seen = [1] * 1", "seen.append(4)", pairs=pairs)[1]) == [1]


@searches
def test_a_slip_that_fails_later_answers_too_is_shown_for_each(told):
    twice = "def twice(xs):\n    return 2 * mean(xs)"
    pairs = [(MODEL, TEST), (twice, "assert twice([1, 5]) == 6")]
    found = told(RIGHT.replace("+=", "="), twice, pairs=pairs)
    assert [lines_shown(mark) for mark in found] == [[4], [4]]


@searches
def test_an_answer_that_passes_its_own_tests_is_not_blamed_for_a_later_one(told):
    pairs = [("a = 2", "assert a > 0"), ("b = a + 1", "assert b == 3")]
    assert lines_shown(told("\n\na = 2 + 0", "b = a", pairs=pairs)[1]) == [1]


def test_a_held_test_is_explained_and_stays_held(told):
    [mark] = told("def mean(numbers):\n    import no_such_module")
    assert mark.held_for and mark.auto_score is None
    assert "assert mean([1, 3]) == 2" in mark.message


@searches
def test_no_line_is_blamed_for_a_held_test(told):
    [mark] = told(RIGHT.replace("total = 0", "one = !echo a\n    total = 1 - len(one)"))
    assert mark.held_for and not lines_shown(mark)


def slips(rng, count):
    """Right answers, each with one word or sign replaced by another of its own."""
    words = list(re.finditer(r"[\w+=/]+", RIGHT))[3:]
    for word, other in (rng.sample(words, 2) for _ in range(count)):
        yield RIGHT[: word.start()] + other[0] + RIGHT[word.end() :]


def test_explaining_changes_no_score_and_tells_no_secret(mark, tmp_path, monkeypatch):
    test = TEST.replace("assert mean([1, 3]) == 2", "assert mean([2]) == 2")
    source = notebook_of([(MODEL, test), (MODEL.replace("mean", "again"), TEST)])
    assignment, answered = released(tmp_path, source, limits=Limits(seconds=1))
    works = [answered({"answer0": slip, "answer1": slip}) for slip in slips(random.Random(0), 15)]
    explained = [each for work in works for each in mark(work, assignment).marks]
    monkeypatch.setattr(marks, "failed_questions", lambda *_: [])
    bare = [each for work in works for each in mark(work, assignment).marks]
    assert explained != bare
    assert [replace(m, message="") for m in explained] == [replace(m, message="") for m in bare]
    assert [m.message for m in explained if SECRETS.search(m.message)] == []


@searches
@pytest.mark.parametrize(
    ("model", "test", "answer"),
    [
        (
            "def f(xs):\n    return max(xs)",
            "assert f([1, 9, 2]) == 9",
            "def f(xs):\n    return xs[0]",
        ),
        (
            "def f(x):\n    return complex(x / 7, 3.25)",
            "assert type(f(2.0)) is complex",
            "def f(x):\n    y = [x]\n    return complex(y)",
        ),
    ],
)
def test_an_edit_that_only_fits_the_tests_is_not_shown(told, model, test, answer):
    assert not lines_shown(told(answer, pairs=[(model, test)])[0])


@searches
def test_an_edit_that_replaces_what_a_test_looks_at_is_not_shown(told):
    pairs = [("a, b = [], [7]", "assert b"), ("a.append(7)", "assert a == [7]")]
    assert not lines_shown(told("a, b = [], [7]", "c = b", pairs=pairs)[1])


@searches
def test_an_edit_that_passes_only_after_other_trials_is_not_shown(told):
    """The notebook adds to `seen` once, but the search does so at each try."""
    pairs = [("seen = []", "assert seen == []"), ("n = 5", "assert n == 5")]
    _, mark = told("seen = list()", "n = seen.append(1) or min(len(seen), 5) * 0", pairs=pairs)
    assert (mark.auto_score, lines_shown(mark)) == (0, [])


@searches
@pytest.mark.parametrize(
    "harm",
    [
        "while len(numbers) < 0:\n        numbers += numbers",
        "while total < 0:\n        try:\n            total -= 1\n        except:\n            pass",
        "if total < 0:\n        sum(range(10**12))",
        "if total < 0:\n        import os; os._exit(0)",
    ],
)
def test_an_endless_or_greedy_edit_costs_neither_score_nor_values(told, harm):
    [mark] = told(f"def mean(numbers):\n    total = sum(numbers)\n    {harm}\n    return total")
    assert (mark.auto_score, "mean([1, 3]) is 4" in mark.message) == (0, True)


def test_a_fault_in_the_search_costs_neither_score_nor_values(told, monkeypatch):
    monkeypatch.setattr(marks, "LineFinder", lambda *_: 1 / 0)
    [mark] = told(RIGHT.replace("+=", "="))
    assert (mark.auto_score, "mean([1, 3]) is 1.5" in mark.message) == (0, True)


@searches
def test_the_model_answer_reaches_no_process_that_runs_a_students_code(told, monkeypatch):
    sent, exchange = {}, StudentProcess._exchange

    def recorded(process, message):
        sent.setdefault(process, []).append(message)
        return exchange(process, message)

    monkeypatch.setattr(StudentProcess, "_exchange", recorded)
    assert lines_shown(told(RIGHT.replace("+=", "=") + "  # mine")[0])
    texts = ["".join(messages) for messages in sent.values()]
    assert {("classified_total" in text, "# mine" in text) for text in texts} == {
        (True, False),
        (False, True),
    }


def test_no_edit_runs_unconfined(tmp_path, monkeypatch):
    monkeypatch.setattr(Replayer, "shares", lambda *_, **__: pytest.fail("an edit ran"))
    assignment, answered = released(tmp_path, notebook_of([(MODEL, TEST)]))
    work = answered({"answer0": RIGHT.replace("+=", "=")})
    [mark] = mark_notebook(work, assignment, {}, Unconfined()).marks
    assert "mean([1, 3]) is 1.5" in mark.message


# Ways in which an answer could repeat what it was given, now or in a later cell.
ECHOES = [
    "print(kept); return -1",
    "raise AssertionError(kept)",
    "raise type(f'E{kept[-1][0]}', (Exception,), {})()",
    "open(str(kept[-1][0]))",
    "__import__(f'module{kept[-1][0]}')",
    "raise PermissionError(13, str(kept))",
    "get_ipython().system(f'touch {kept[-1][0]}'); return -1",
    "return type('Odd', (), {'__repr__': lambda _: str(kept)})()",
    "raise ValueError(__import__('traceback').format_stack()[-4:])",
    "raise ValueError(In)",
]


def test_nothing_hidden_reaches_the_page(tmp_path):
    rng, classroom = random.Random(0), tmp_path / "class"
    later = (
        "def later():\n    ### BEGIN SOLUTION\n    return 'classified'[:0]\n    ### END SOLUTION"
    )
    source = notebook_of([(MODEL, TEST), (later, "assert later() == ''")])
    source.cells[0].metadata.nbgrader.grade_id = "cell-8d3a9fc17ce25556"
    create_class(ClassFolder(classroom))
    (classroom / "source/ps1").mkdir(parents=True)
    nbformat.write(source, classroom / "source/ps1/ps1.ipynb")
    _, answered = released(tmp_path, source)
    for number, echo in enumerate(ECHOES):
        first = (
            f"kept = []\ndef mean(xs):\n    kept.append(xs)\n    if xs[0] < 9: return 2\n    {echo}"
        )
        second = f"def later():\n    {echo}\n{rng.choice(['', 'later()'])}"
        work = answered({"cell-8d3a9fc17ce25556": first, "answer1": second})
        hand_in(classroom, f"s{number}", "ps1", json.dumps(work).encode())
    grade(classroom)
    pages = [path.read_text("utf-8") for path in classroom.glob("feedback/*/ps1/ps1.html")]
    assert len(pages) == len(ECHOES)
    assert [
        found for page in pages for found in re.findall(rf".*(?:{SECRETS.pattern}).*", page)
    ] == []
    assert all("<h2><span>mean</span>" in page for page in pages)
