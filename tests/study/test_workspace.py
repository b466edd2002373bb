from pathlib import Path

import pytest
from click.testing import CliRunner

from autograder.cli import main
from autograder.lessons import NOTEBOOKS, SOLUTIONS, lesson_names

NAME = "02_gradient.ipynb"
LESSON = Path("my-work", NAME)


def course(*words, succeeds=True):
    result = CliRunner().invoke(main, words, catch_exceptions=False)
    assert (result.exit_code == 0) == succeeds, result.output
    return result.output


@pytest.fixture(autouse=True)
def started(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    course("start", "--no-lab")


@pytest.mark.parametrize("words", [("a b/c", "--no-lab"), ("--no-lab", "a b/c")])
def test_start_copies_every_lesson(words):
    course("start", *words)
    assert sorted(path.stem for path in Path("a b/c").iterdir()) == lesson_names()


def test_starting_again_restores_what_is_missing_and_touches_nothing_else():
    LESSON.write_bytes(b"my work")
    first = LESSON.with_name("01_one_hot.ipynb")
    first.unlink()
    course("start", "--no-lab")
    assert LESSON.read_bytes() == b"my work"
    assert first.read_bytes() == (NOTEBOOKS / first.name).read_bytes()


def test_fresh_keeps_every_earlier_attempt():
    for attempt in (b"first", b"second"):
        LESSON.write_bytes(attempt)
        course("fresh", "2")
    course("fresh", "2")
    assert LESSON.read_bytes() == (NOTEBOOKS / NAME).read_bytes()
    kept = sorted(Path("my-work/earlier").iterdir())
    assert [path.read_bytes() for path in kept] == [b"first", b"second"]


def test_the_solution_overwrites_neither_work_nor_notes():
    LESSON.write_bytes(b"my work")
    copy = Path("my-work/worked-solutions", NAME)
    assert str(copy) in course("solution", "02")
    assert copy.read_bytes() == (SOLUTIONS / NAME).read_bytes()
    copy.write_bytes(b"my notes")
    course("solution", "02_gradient")
    assert (LESSON.read_bytes(), copy.read_bytes()) == (b"my work", b"my notes")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("progress", "elsewhere"), "no lessons in elsewhere"),
        (("fresh", "2", "elsewhere"), "no lessons in elsewhere"),
        (("solution", "99"), "no lesson '99'"),
        (("start", str(LESSON), "--no-lab"), "is a file"),
        (("start", "one", "two", "--no-lab"), "no use for: two"),
    ],
)
def test_errors_name_their_cause_and_make_nothing(words, cause):
    assert cause in course(*words, succeeds=False)
    assert list(Path().iterdir()) == [Path("my-work")]
