"""docs/exercises.md, followed as it is written."""

import json
import re
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from autograder.checks.calling import perform
from autograder.checks.catalogue import exercises, use_class_checks
from autograder.checks.examine import examine
from autograder.class_folder import ClassFolder
from autograder.verify.unreachable import unreachable_mistakes
from tests.classroom.making import course
from tests.grading.making import find, grade, hand_in, lost, new_cell, save, solved
from tests.handout.unpacking import carried, contents, install, outputs_of, standalone

LESSON = "07_other_classifiers"
DOC = Path(__file__).parents[2] / "docs" / "exercises.md"
ANSWER, TEST, CHECKS, _ = re.findall(r"```python\n(.*?)```", DOC.read_text("utf-8"), re.DOTALL)
NAME = "kth_distance"
RIGHT = re.sub(r".*SOLUTION\n", "", ANSWER)
ITSELF = RIGHT.replace("k]", "k - 1]")
PROBED = CHECKS.replace("hints=", 'probe="mine_probe:run", hints=')

OLD_CHECKS = Path(__file__).with_name("accuracy_check.py").read_text("utf-8")
ACCURACY = """def accuracy(true, predicted):
    ### BEGIN SOLUTION
    return np.mean(np.array(true) == np.array(predicted))
    ### END SOLUTION"""


def cell(source, grade_id, **role):
    label = {"grade": False, "solution": False, "locked": False, "schema_version": 3, "task": False}
    metadata = {"nbgrader": label | role | {"grade_id": grade_id}}
    return new_cell(source) | {"id": grade_id, "metadata": metadata}


@pytest.fixture
def classroom(classroom, monkeypatch):
    """Commands run in it, and its checks are forgotten afterwards."""
    monkeypatch.chdir(classroom)
    yield classroom
    use_class_checks(classroom / "nowhere")


def write_exercise(classroom, checks=CHECKS, answer=ANSWER, test=TEST, lesson=LESSON):
    """In a short lesson, so that it runs quickly."""
    source = classroom / "source" / lesson / f"{lesson}.ipynb"
    notebook, name = json.loads(source.read_bytes()), re.findall(r"(?m)^def (\w+)", answer)[-1]
    notebook["cells"] = [
        new_cell("import numpy as np\nfrom autograder import check") | {"id": "set-up"},
        cell(answer, name, solution=True),
        cell(test.replace(NAME, name), f"test_{name}", grade=True, locked=True, points=2),
    ]
    save(notebook, source)
    save(checks.encode(), classroom / "checks" / f"{name}.py")
    save(b"def run(answer, *a):\n    return answer(*a)", classroom / "checks" / "mine_probe.py")


def released(classroom):
    return json.loads(ClassFolder(classroom).release(LESSON).read_bytes())


def answer_and_grade(classroom, notebook):
    """The notebook is left with the wrong answer."""
    for student, answer in ("ada", RIGHT), ("bo", ITSELF):
        find(notebook, NAME)["source"] = answer
        hand_in(classroom, student, LESSON, notebook)
    grade(classroom)
    assert (lost(classroom, "ada"), lost(classroom, "bo")) == ({}, {NAME: "counts_itself"})


def test_it_is_verified_handed_out_and_graded(classroom, tmp_path):
    write_exercise(classroom)
    said = course("verify")
    assert f"✓ {LESSON}.ipynb" in said and f"✓ {NAME}" in said
    course("handout", tmp_path / "handout.zip", "--lesson", 7)
    python = install(tmp_path / "handout.zip", tmp_path / "site")
    said = python(
        f"import numpy as np\nfrom autograder import check\n{ITSELF}\ncheck({NAME})", succeeds=False
    )
    assert "nearest of all" in said
    answer_and_grade(classroom, released(classroom))

    source = ClassFolder(classroom).source(LESSON)
    source.write_text(source.read_text("utf-8").replace(":, k]", ":, k-1]"), "utf-8")
    save(CHECKS.replace("itself]", "]").encode(), classroom / "checks" / f"{NAME}.py")
    grade(classroom)
    assert lost(classroom, "ada") and not lost(classroom, "bo")
    source.write_text(source.read_text("utf-8").replace(":, k-1]", ":, k]"), "utf-8")
    grade(classroom)
    assert lost(classroom, "bo") and not lost(classroom, "ada")


def test_one_with_a_probe_works_in_a_standalone_notebook_and_in_the_grader(classroom, tmp_path):
    write_exercise(classroom, PROBED)
    (content,) = standalone(tmp_path, "--lesson", "7", "--class-dir", classroom).values()
    notebook = json.loads(content)
    answer_and_grade(classroom, notebook)
    assert "nearest of all" in outputs_of(notebook)


def both_handouts(classroom, tmp_path, lesson):
    """The text of every file that students get, in either form."""
    course("handout", tmp_path / "p.zip", "--lesson", lesson)
    (notebook,) = standalone(tmp_path, "--lesson", lesson, "--class-dir", classroom).values()
    for files in contents(tmp_path / "p.zip"), carried(notebook) | {"notebook": notebook}:
        yield {name: content.decode(errors="replace") for name, content in files.items()}


def test_students_get_no_reference_code_and_nothing_of_other_lessons(classroom, tmp_path):
    write_exercise(classroom, PROBED)
    write_exercise(classroom, OLD_CHECKS, ACCURACY, lesson="05_confusion_matrix")
    for files in both_handouts(classroom, tmp_path, "7"):
        given = {Path(name).name for name in files if "/bundled/checks/" in name}
        assert given == {f"{NAME}.json", "mine_probe.py"}
        assert not re.search(r"None\] - X|error_rate|def make\(draw", "".join(files.values()))
        assert not [name for name in files if re.search("exercises/lesson|checks/inputs", name)]
    for files in both_handouts(classroom, tmp_path, "5"):
        text = "".join(files.values())
        assert "error_rate" in text and NAME not in text and "mine_probe" not in text
        assert not re.search(r"1 - case.expected|rng.integers\(1, \(n", text)


def test_an_exams_check_is_graded_but_never_handed_out(classroom, tmp_path):
    write_exercise(classroom, test=TEST.partition("\n")[2])
    for files in both_handouts(classroom, tmp_path, "7"):
        assert not [name for name in files if "/bundled/checks/" in name]
        assert "nearest of all" not in "".join(files.values())
    answer_and_grade(classroom, released(classroom))


def test_wrong_answers_that_pass_are_listed_with_an_input(classroom):
    write_exercise(classroom, OLD_CHECKS, ACCURACY)
    _, found, rest = course("verify").partition("`true = [true[0]] * len(true)`")
    assert found and re.search(r"true = \['(apparel|toys)'", rest.splitlines()[1])


def test_a_wrong_model_answer_and_unreachable_mistakes_are_listed(classroom):
    more = """mistakes=[
        Mistake("harmless", "", "", gives=lambda case: case.expected),
        Mistake("first", "", "", gives=lambda case: 1 - case.expected),
        Mistake("typo", "", "", gives=lambda case: case.expcted),
        Mistake("nowhere", "", "", raises="KeyError", on=["empty"]),
        Mistake("bare", "", ""),"""
    write_exercise(
        classroom, OLD_CHECKS.replace("mistakes=[", more), ACCURACY.replace("mean", "sum")
    )
    said = course("verify", succeeds=False)
    assert "Cell 3: CheckFailed" in said
    reasons = dict(re.findall(r"the mistake '(\w+)' can never be reached: (.*)", said))
    assert reasons.keys() == {"harmless", "error_rate", "typo", "nowhere", "bare"}
    assert "told 'first'" in reasons["error_rate"] and "expcted" in reasons["typo"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("draw.d)", "draw.dd)", "line 6: AttributeError"),
        ('"[:, k]":', '"[k]":', "'[k]', which isn't in the model answer"),
        ("k - 1]", "kk]", "NameError"),
        ('"one_row"', '"one_rows"', "'one_rows', which is not the name of a trait"),
        ('return {"X"', 'return None if draw.has("ties") else {"X"', "no input has the trait"),
        ("(1, draw.n)", "(9, 99)", "the model answer raises IndexError"),
        ("spread(rng, make,", "[Case({}, ([1, 2], 3))] or dict(", "`expected` is ([1, 2], 3)"),
        ("spread(rng, make,", "[{}] or dict(", "must yield Case"),
        ("hints=", 'returns=["a", "b"], hints=', "`returns` names 2 parts"),
        ("hints=", 'qualities=["speed"], example=3, hints=', "`example`"),
    ],
)
def test_a_malformed_check_is_explained(classroom, old, new, cause):
    write_exercise(classroom, CHECKS.replace("import Ex", "import Case, Ex").replace(old, new))
    said = course("verify", succeeds=False)
    assert cause in said and f"checks/{NAME}.py" in said


@pytest.mark.parametrize(
    ("checks", "cause"), [("", f"no exercise called '{NAME}'"), ("\n1 / 0", f"{NAME}.py, line 2")]
)
def test_a_missing_or_broken_check_stops_only_its_own_lesson(classroom, tmp_path, checks, cause):
    write_exercise(classroom, checks)
    assert cause in course("handout", tmp_path / "h.zip", succeeds=False)
    assert not (tmp_path / "h.zip").exists()
    course("handout", tmp_path / "h.zip", "--lesson", "2")
    hand_in(classroom, "ada", "02_gradient", solved("02_gradient"))
    assert grade(classroom)["ada"]["auto_score"] == "9"


TALLY = """
from collections import Counter
%time pass
BONUS = {}
BONUS["toys"] = 0.5
def unrelated():
    pass
1 / 0
def tally(labels):
    return {label: count + BONUS.get(label, 0) for label, count in Counter(labels).items()}
"""


@pytest.mark.parametrize(
    ("change", "status"),
    [
        (lambda tally: dict(reversed(tally.items())), "right"),
        (lambda tally: {k: np.float32(v) for k, v in tally.items()}, "right"),
        (lambda tally: tally | {"other": 0}, "wrong"),
        (lambda tally: {k: int(v) for k, v in tally.items()}, "wrong"),
        (lambda tally: list(tally.values()), "wrong"),
    ],
)
def test_a_model_answer_may_use_the_cells_above_and_return_a_dict(classroom, change, status):
    checks = "from autograder.checks.model import *\nEXERCISES = [Exercise('tally', lambda _: "
    checks += "[Case({'labels': labels}) for labels in (['toys', 'art', 'art'], [])], [])]"
    write_exercise(classroom, checks, TALLY)
    use_class_checks(classroom / "checks")

    def answer(labels):
        return change({name: labels.count(name) + (name == "toys") / 2 for name in labels})

    assert examine("tally", partial(perform, answer), strict=True).status == status


def test_each_of_the_courses_own_mistakes_can_be_reached():
    found = {name: list(unreachable_mistakes(exercise)) for name, exercise in exercises().items()}
    assert {name: problems for name, problems in found.items() if problems} == {}
