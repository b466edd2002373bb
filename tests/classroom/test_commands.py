import os
import re
import sys
from contextlib import suppress

import psutil
import pytest

from autograder.lessons import find_lesson
from tests.classroom.making import course
from tests.grading.making import SUMMED_GRADIENT, add, grade, hand_in, lost, run, save, solved

LESSON = "02_gradient"
# Makes this Python look like one on a system with no fork and no confinement.
NOT_LINUX = (
    "import os, sys, autograder.cli, autograder.grading.run.launchers as launchers, types;"
    "launchers.sys = types.SimpleNamespace(**vars(sys) | {'platform': 'darwin'});"
    "vars(os).pop('fork', None); autograder.cli.main()"
)


@pytest.mark.parametrize("name", ["missing", "empty"])
def test_nothing_to_grade_is_a_one_line_error(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty").mkdir()
    printed = course("grade", name, "--class-dir", "class", succeeds=False)
    assert printed.count("\n") == 1 and name in printed
    assert not (tmp_path / "class").exists()


def test_a_path_that_nbgrader_would_misread_is_refused(tmp_path):
    assert "'['" in course("init", tmp_path / "Fall [2027]", succeeds=False)
    assert list(tmp_path.iterdir()) == []


def test_grade_makes_a_class_with_secrets_of_its_own_that_init_keeps(tmp_path, classroom):
    def secrets(folder):
        source = (folder / "source" / LESSON / f"{LESSON}.ipynb").read_text(encoding="utf-8")
        return set(re.findall(r'secret=\\"(\w{32})', source))

    save(solved(LESSON), tmp_path / "inbox" / "ada" / "mine.ipynb")
    assert grade(tmp_path / "new", tmp_path / "inbox")["ada"]["lesson"] == LESSON
    first = secrets(tmp_path / "new")
    course("init", tmp_path / "new")
    assert len(first) == 3 and first == secrets(tmp_path / "new")
    assert not first & secrets(classroom)


def test_without_confinement_grading_must_be_asked_for_and_needs_no_fork(classroom):
    hand_in(classroom, "ada", LESSON, solved(LESSON, gradient=SUMMED_GRADIENT))
    command = [sys.executable, "-c", NOT_LINUX, "grade", "--class-dir", classroom]
    assert "--no-sandbox" in run(*command, succeeds=False)
    assert not (classroom / "grades.csv").exists()
    run(*command, "--no-sandbox")
    assert set(lost(classroom, "ada")) == {"gradient"}


@pytest.mark.skipif(not hasattr(os, "fork"), reason="the student's code needs fork")
def test_unconfined_code_that_crashes_leaves_no_child_to_wait_for(classroom, tmp_path):
    pid_file = tmp_path / "pid"
    forks = f"""\
import os, pathlib, time
if child := os.fork():
    pathlib.Path({str(pid_file)!r}).write_text(str(child))
else:
    time.sleep(90)
os._exit(0)"""
    hand_in(classroom, "ada", LESSON, add(solved(LESSON), forks))
    run("course", "grade", "--class-dir", classroom, "--no-sandbox", timeout=60)
    assert lost(classroom, "ada") == {}
    with suppress(psutil.NoSuchProcess):
        assert psutil.Process(int(pid_file.read_text())).status() == psutil.STATUS_ZOMBIE


def test_help_and_a_students_kernel_import_nothing_heavy():
    printed = run("course", "--help", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert "click" in printed and not re.search(r"\| +(numpy|nbgrader|nbformat)$", printed, re.M)
    code = "import sys; from autograder import check, hint; hint('gradient'); print(*sys.modules)"
    loaded = run(sys.executable, "-c", code)
    assert "nbgrader" not in loaded and "autograder.grading" not in loaded


def test_a_dot_in_an_assignments_name_is_not_a_files_ending():
    names = ["02_gradient", "hw1", "hw1.2"]
    asked = "hw1.2", "hw1.2.ipynb", "source/hw1/", "solutions/02_gradient.py", "2"
    found = [find_lesson(text, names) for text in asked]
    assert found == ["hw1.2", "hw1.2", "hw1", "02_gradient", "02_gradient"]
