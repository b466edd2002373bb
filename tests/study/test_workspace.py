import os
import re
from pathlib import Path

import nbformat
import pytest

from autograder.lessons import NOTEBOOKS, lesson_names
from autograder.study.resuming import last_worked_on
from tests.study.commands import course

NAME = "02_gradient.ipynb"
SOLUTION = "02_gradient_solution.ipynb"
LESSON = Path("my-work", NAME)
pytestmark = pytest.mark.usefixtures("started")


@pytest.mark.parametrize("words", [("a b/c", "--no-lab"), ("--no-lab", "a b/c")])
def test_start_copies_every_lesson(words):
    course("start", *words)
    assert sorted(path.stem for path in Path("a b/c").glob("[!.]*")) == lesson_names()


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


def test_a_worked_solution_has_no_hidden_tests_and_its_links_lead_somewhere():
    links = []
    for lesson in lesson_names():
        copy = Path("my-work/worked-solutions", f"{lesson}_solution.ipynb")
        assert str(copy) in course("solution", lesson)
        notebook = nbformat.read(copy, 4)
        nbformat.validate(notebook)
        text = "\n".join(cell.source for cell in notebook.cells)
        assert "This is the worked solution" in notebook.cells[0].source
        assert "HIDDEN" not in text and "secret=" not in text
        links += [copy.parent / link for link in re.findall(r"\]\((\S+\.ipynb)", text)]
    assert links and all(link.exists() for link in links)


def test_a_worked_solution_keeps_added_notes_and_is_replaced_when_damaged():
    copy = Path("my-work/worked-solutions", SOLUTION)
    course("solution", "2")
    whole, noted = copy.read_bytes(), nbformat.read(copy, 4)
    noted.cells.append(nbformat.v4.new_markdown_cell("my notes"))
    nbformat.write(noted, copy)
    course("solution", "02_gradient")
    assert nbformat.read(copy, 4) == noted
    del noted.cells[3]
    for nth, damaged in enumerate([nbformat.writes(noted).encode(), whole[:500]], start=1):
        copy.write_bytes(damaged)
        kept = Path(f"my-work/earlier/worked-solutions/02_gradient_solution-{nth}.ipynb")
        assert str(kept) in course("solution", "2")
        assert (copy.read_bytes(), kept.read_bytes()) == (whole, damaged)


@pytest.mark.parametrize("lesson", ["2", "02", "02_gradient", NAME])
def test_start_opens_the_lesson_named_and_takes_it_for_no_folder(lesson, monkeypatch):
    opened = []
    monkeypatch.setattr("autograder.study.lab.open_lab", lambda *given: opened.append(given))
    course("start", lesson, "--port", "8890")
    assert opened == [(LESSON, ["--port", "8890"])]
    assert list(Path().iterdir()) == [Path("my-work")]


def test_a_word_taken_for_a_new_folder_does_not_look_like_lost_work():
    assert "earlier work is still in" in course("start", "lesson", "2", "--no-lab")
    assert "earlier work" not in course("start", "lesson", "--no-lab")


def test_a_folder_named_like_a_lesson_is_still_used():
    Path("my-work").rename("2")
    assert "are in 2 (new files: 0)" in course("start", "2", "--no-lab")


def test_commands_work_from_inside_the_folder(monkeypatch):
    monkeypatch.chdir("my-work")
    assert "new files: 0" in course("start", "--no-lab")
    course("solution", "2")
    assert Path("worked-solutions", SOLUTION).exists()


def test_start_resumes_the_lesson_last_worked_on():
    folder = Path("my-work")
    assert last_worked_on(folder) == "01_one_hot"
    for date, lesson in enumerate(["05_confusion_matrix", "02_gradient"], start=1):
        notebook = nbformat.read(folder / f"{lesson}.ipynb", 4)
        notebook.cells[1].execution_count = 1
        nbformat.write(notebook, folder / f"{lesson}.ipynb")
        os.utime(folder / f"{lesson}.ipynb", (date, date))  # before the untouched ones
    assert last_worked_on(folder) == "02_gradient"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("progress", "elsewhere"), "no lessons in elsewhere"),
        (("fresh", "2", "elsewhere"), "no lessons in elsewhere"),
        (("solution", "99"), "no lesson '99'"),
        (("start", "99", "--no-lab"), "no lesson '99'"),
        (("update", "elsewhere"), "no lessons in elsewhere"),
        (("start", str(LESSON), "--no-lab"), "is a file"),
        (("start", "one", "two", "--no-lab"), "no use for: two"),
    ],
)
def test_errors_name_their_cause_and_make_nothing(words, cause):
    assert cause in course(*words, succeeds=False)
    assert list(Path().iterdir()) == [Path("my-work")]
