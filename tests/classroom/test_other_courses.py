"""An nbgrader course that isn't ours: left alone unless asked, then graded as nbgrader would."""

import json
import shutil
from importlib.resources import files

import pytest
from sqlalchemy import text

from autograder.grading.model import Hold
from tests.classroom.making import Instructor, course, nbgrader, snapshot
from tests.grading.making import find, gradebook, save

# What `nbgrader quickstart` copies, and two students' work on it.
GUIDE = files("nbgrader") / "docs" / "source" / "user_guide"
SETTINGS = b'c = get_config()\nc.IncludeHeaderFooter.header = "source/header.ipynb"\n'
# nbgrader gives this a final 0, where we leave it to a marker.
WRITING_BESIDE_A_BLANK = "bitdiddle", "sum_of_squares_application"

# nbgrader's own autograder sets these off.
pytestmark = pytest.mark.filterwarnings("ignore::sqlalchemy.exc.SAWarning")


def quickstart(root):
    shutil.copytree(GUIDE / "source" / "ps1", root / "source" / "ps1")
    shutil.copy(GUIDE / "source" / "header.ipynb", root / "source")
    shutil.copytree(GUIDE / "submitted", root / "submitted")
    save(SETTINGS, root / "nbgrader_config.py")
    return root


def table(root):
    """The assignment's cells, everyone's scores and the schema's version, by nbgrader's own API."""
    with gradebook(root) as book:
        assignment = book.find_assignment("ps1")
        cells = {
            (type(cell).__name__, notebook.name, cell.name): cell.to_dict() | {"id": None}
            for notebook in assignment.notebooks
            for kind in ("grade", "solution", "task", "source")
            for cell in getattr(notebook, f"{kind}_cells")
        }
        scores = {
            (submission.student_id, grade.name): (grade.score, grade.needs_manual_grade)
            for submission in assignment.submissions
            for notebook in submission.notebooks
            for grade in notebook.grades
        }
        scores[WRITING_BESIDE_A_BLANK] = scores[WRITING_BESIDE_A_BLANK][0]
        comments = {
            (submission.student_id, submission.timestamp, notebook.name, comment.name)
            for submission in assignment.submissions
            for notebook in submission.notebooks
            for comment in notebook.comments
        }
        version = book.db.execute(text("SELECT version_num FROM alembic_version")).scalar_one()
        return cells, scores, comments, version


def released(root):
    notebooks = (json.loads(path.read_bytes()) for path in sorted(root.glob("release/*/*.ipynb")))
    cells = [(c["source"], c["metadata"]) for notebook in notebooks for c in notebook["cells"]]
    return cells, sorted(path.name for path in root.glob("release/*/*"))


@pytest.fixture(scope="module")
def stock(tmp_path_factory):
    root = quickstart(tmp_path_factory.mktemp("stock"))
    nbgrader("generate_assignment", "ps1", cwd=root)
    half = json.loads((root / "release" / "ps1" / "problem1.ipynb").read_bytes())
    find(half, "squares")["source"] = "def squares(n):\n    return [i * i for i in range(1, n + 1)]"
    save(half, root / "submitted" / "half" / "ps1" / "problem1.ipynb")
    nbgrader("autograde", "ps1", cwd=root)
    return root


@pytest.mark.parametrize(
    "command", [["grade"], ["handout", "out.zip"], ["extend", "hacker", "--lesson=ps1", "--days=1"]]
)
def test_another_course_is_left_as_it_is(tmp_path, monkeypatch, command):
    monkeypatch.chdir(quickstart(tmp_path))
    before = snapshot(tmp_path)
    assert "course init --no-lessons" in course(*command, succeeds=False)
    assert snapshot(tmp_path) == before


def test_a_course_with_other_folders_is_refused_and_left_as_it_is(tmp_path):
    settings = SETTINGS + b'c.CourseDirectory.source_directory = "masters"\n'
    config = save(settings, tmp_path / "nbgrader_config.py")
    assert "source_directory" in course("init", tmp_path, succeeds=False)
    assert config.read_bytes() == settings


def test_releasing_and_grading_fill_the_gradebook_as_nbgrader_does(stock, tmp_path, launcher):
    ours = Instructor(quickstart(tmp_path), launcher)
    shutil.copytree(stock / "submitted", ours.folder.submitted, dirs_exist_ok=True)
    course("init", ours.root, "--no-lessons")
    assert "problem2.ipynb: this notebook wasn't handed in" in ours.grade()
    assert ours.folder.lessons() == ["ps1"]
    assert released(ours.root) == released(stock)
    assert table(ours.root) == table(stock)
    assert ours.standing("half", "ps1") == (1, 13, Hold.UNMARKED)

    nbgrader("autograde", "ps1", "--force", cwd=ours.root)
    assert table(ours.root) == table(stock)
    assert "(3 unchanged)" in ours.grade()


def test_a_course_that_joins_midway_keeps_its_marks(stock, tmp_path, launcher):
    ours = Instructor(shutil.copytree(stock, tmp_path / "course"), launcher)
    with gradebook(ours.root) as book:
        grade = book.find_grade("part-a", "problem2", "ps1", "hacker")
        grade.manual_score, grade.needs_manual_grade = 0.5, False
        book.db.commit()
    before = table(ours.root)
    course("init", ours.root, "--no-lessons")
    assert "Scores that changed" not in ours.grade()
    assert table(ours.root) == before
    assert ours.folder.config_file.read_bytes().startswith(SETTINGS)


def test_nbgraders_scores_for_work_that_is_gone_last_until_the_tests_change(
    stock, tmp_path, launcher
):
    ours = Instructor(shutil.copytree(stock, tmp_path / "course"), launcher)
    shutil.rmtree(ours.folder.submitted / "half")
    course("init", ours.root, "--no-lessons")
    assert ours.record("half", "ps1").total == 1
    source = json.loads(ours.folder.source("ps1", "problem1").read_bytes())
    find(source, "correct_squares")["metadata"]["nbgrader"]["points"] = 5
    save(source, ours.folder.source("ps1", "problem1"))
    course("init", ours.root, "--no-lessons")
    assert ours.standing("half", "ps1") == (None, 17, Hold.NOT_GRADED)
