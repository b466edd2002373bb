"""A learner installs a newer handout."""

import os
import random
import re
import shutil
import tarfile
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from autograder.lessons import NOTEBOOKS, lesson_names
from tests.grading.making import find, save, solved
from tests.study.commands import course

NAME = "02_gradient.ipynb"
OWN = Path("my-work", NAME)
RELEASED = Path(__file__).parents[1] / "stored/format1/notebooks.tar.xz"
ANSWER = "def gradient(X, P, Y):\n    return helper(X) @ (P - Y) / len(X)"
pytestmark = pytest.mark.usefixtures("started")


@pytest.fixture
def handout(tmp_path, monkeypatch):
    """The installed lessons, which a test may change as a newer handout would."""
    folder = shutil.copytree(NOTEBOOKS, tmp_path / "installed")
    for module in ("lessons", "study.workspace", "study.updating"):
        monkeypatch.setattr(f"autograder.{module}.NOTEBOOKS", folder)
    return folder


def read(path):
    return nbformat.read(path, 4)


def sources(notebook):
    return [cell.source for cell in notebook.cells]


def cell_with(notebook, text):
    return next(cell for cell in notebook.cells if text in cell.source)


def is_told():
    return "course update" in course("start", "--no-lab")


def test_a_learner_is_told_of_a_change_and_keeps_their_work(handout):
    own = read(OWN)
    answer = find(own, "gradient")
    answer.source, answer.outputs = ANSWER, [new_output("stream", text="mine")]
    own.cells.insert(own.cells.index(answer), new_code_cell("helper = np.transpose"))
    cell_with(own, "import numpy").source += "\nimport math"
    own.cells.remove(cell_with(own, "Read the signs"))
    nbformat.write(own, OWN)
    before = OWN.read_bytes()
    assert not is_told()

    latest = read(handout / NAME)
    cell_with(latest, "### Exercise: gradient").source += " Due on Friday."
    find(
        latest, "descend"
    ).source = "def descend(W, slopes, rate):\n    raise NotImplementedError()"
    find(latest, "test_gradient").metadata.nbgrader.points = 7
    latest.cells.append(new_markdown_cell("A new question"))
    nbformat.write(latest, handout / NAME)
    assert is_told() and OWN.read_bytes() == before

    assert str(OWN) in course("update")
    merged = read(OWN)
    nbformat.validate(merged)
    assert find(merged, "gradient").outputs == answer.outputs
    assert find(merged, "test_gradient").metadata.nbgrader.points == 7
    expected = sources(latest)
    place = latest.cells.index(find(latest, "gradient"))
    expected[place : place + 1] = ["helper = np.transpose", ANSWER]
    expected[1] += "\nimport math"
    assert sources(merged) == expected
    assert Path("my-work/earlier/02_gradient-1.ipynb").read_bytes() == before
    assert not is_told() and "up to date" in course("update")


def test_a_folder_of_the_first_release_takes_the_new_lessons():
    with tarfile.open(RELEASED) as archive:
        for member in filter(tarfile.TarInfo.isfile, archive):
            Path("my-work", Path(member.name).name).write_bytes(archive.extractfile(member).read())
    before = {lesson: read(f"my-work/{lesson}.ipynb") for lesson in lesson_names()[:8]}
    assert is_told()
    course("update")
    for lesson, old in before.items():
        expected = read(NOTEBOOKS / f"{lesson}.ipynb")
        for cell in expected.cells:
            if cell.metadata.get("nbgrader", {}).get("solution"):
                cell.source = find(old, cell.metadata.nbgrader.grade_id).source
        assert sources(read(f"my-work/{lesson}.ipynb")) == sources(expected)
    assert not is_told()


def test_without_recorded_checksums_a_learners_edits_are_not_taken_for_a_new_version():
    own = read(OWN)
    del own.metadata.course["checksums"]
    find(own, "gradient").source = ANSWER
    cell_with(own, "import numpy").source += "\nimport math"
    own.cells.append(new_code_cell("1 + 1"))
    nbformat.write(own, OWN)
    assert not is_told()


@pytest.mark.parametrize("seed", range(16))
def test_whatever_each_side_changed_nothing_is_lost(handout, seed):
    dice = random.Random(seed)

    def change(path, who):
        notebook = read(path)
        for n in range(12):
            cell, text = dice.choice(notebook.cells), f"# {who} {n}"
            match dice.choice(["edit", "edit", "add", "delete", "move"]):
                case "edit":
                    cell.source += f"\n{text}"
                case "add":
                    new = dice.choice([new_code_cell, new_markdown_cell])(text)
                    notebook.cells.insert(notebook.cells.index(cell), new)
                case action:
                    notebook.cells.remove(cell)
                    if action == "move":
                        notebook.cells.insert(dice.randrange(len(notebook.cells)), cell)
        if seed % 2:
            del notebook.metadata.course["checksums"]
        nbformat.write(notebook, path)
        return notebook

    own, latest = change(OWN, "learner"), change(handout / NAME, "instructor")
    course("update", "2")
    merged = read(OWN)
    nbformat.validate(merged)
    written = [text for text in sources(own) if "# learner" in text]
    assert sorted(text for text in sources(merged) if "# learner" in text) == sorted(written)
    ids = [cell.id for cell in latest.cells]
    assert [cell.id for cell in merged.cells if cell.id in ids] == ids
    for cell in latest.cells:
        if "# instructor" in cell.source and not cell.metadata.get("nbgrader", {}).get("solution"):
            assert cell.source in sources(merged)
    assert not is_told()


def test_a_changed_data_file_is_updated_but_one_edited_since_is_not(handout):
    given, own = handout / "prices.csv", Path("my-work/prices.csv")
    given.write_text("1")
    os.utime(given, (1, 1))
    assert not is_told()
    own.write_text("mine")
    assert not is_told()
    given.write_text("2")
    os.utime(own, (1, 1))
    assert is_told()
    course("update")
    assert (own.read_text(), Path("my-work/earlier/prices-1.csv").read_text()) == ("2", "mine")


def test_a_handout_of_one_lesson_leaves_the_others_alone(handout):
    for path in handout.iterdir():
        if path.name != NAME:
            path.unlink()
    before = {path: path.read_bytes() for path in Path("my-work").glob("*.ipynb")}
    course("start", "1", "--no-lab")
    assert "up to date" in course("update")
    assert {path: path.read_bytes() for path in before} == before

    first = Path("my-work/01_one_hot.ipynb")
    first.write_text("damaged")
    course("fresh", "1")
    assert first.read_bytes() == before[first]
    shutil.rmtree("my-work/.originals")
    assert "isn't in the installed handout" in course("fresh", "1", succeeds=False)


def test_a_question_that_isnt_in_the_learners_copy_yet_is_not_done(handout):
    latest = read(handout / NAME)
    cells = [
        ("extra", "extra = ...", {"solution": True, "grade": False}),
        ("test_extra", "assert extra == 1", {"solution": False, "grade": True, "points": 2}),
    ]
    for name, source, about in cells:
        about |= {"grade_id": name, "locked": False, "schema_version": 3}
        latest.cells.append(new_code_cell(source, metadata={"nbgrader": about}))
    nbformat.write(latest, handout / NAME)
    save(solved("02_gradient"), OWN)
    shown = course("progress", 2)
    assert re.search(r"extra +0/2 +not in your copy yet", shown), shown
    assert "Next: run `course update`, which adds `extra`" in shown
