import shutil

import pytest

from autograder.class_folder import ClassFolder
from tests.classroom.conftest import instructor  # noqa: F401
from tests.classroom.making import course
from tests.grading.making import grade, hand_in, solved, untouched
from tests.marking.making import ANSWERS, LESSON, QUESTION


@pytest.fixture(scope="session")
def graded_class(tmp_path_factory):
    root = tmp_path_factory.mktemp("class")
    course("init", root, "--lesson", 2, "--lesson", 4, "--lesson", 5)
    for student, answer in ANSWERS.items():
        hand_in(root, student, LESSON, solved(LESSON, **{QUESTION: answer}))
    hand_in(root, "blank", LESSON, untouched(LESSON))
    hand_in(root, "broken", LESSON, b"{")
    grade(root)
    return root


@pytest.fixture
def folder(graded_class, tmp_path, monkeypatch):
    """A class whose written answers wait for a marker. Commands run beside it."""
    monkeypatch.chdir(tmp_path)
    return ClassFolder(shutil.copytree(graded_class, tmp_path / "my-class"))
