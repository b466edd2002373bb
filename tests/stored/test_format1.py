"""What users stored with release 0.1.0 opens whole."""

import nbformat
import pytest

from autograder.authoring.build import execute
from tests.classroom.making import nbgrader
from tests.grading.making import grade, hand_in, rows
from tests.stored.releases import entered_by_people, files, unpack

POINTS = "student", "lesson", "auto_score", "auto_max", "total", "status", "late", "late_penalty"

# Figures are made as usual. Turning them into pixels would take most of the time.
NO_PIXELS = "import lib.style; lib.style.FigureCanvasAgg.print_png = lambda *_, **__: None"


def points(classroom):
    return [[row[column] for column in POINTS] for row in rows(classroom / "grades.csv")]


@pytest.mark.parametrize("download", [[], ["canvas.zip"]], ids=["in place", "same download"])
def test_the_class_is_regraded_with_nothing_lost(tmp_path, download):
    classroom = unpack(1, "class", tmp_path)
    before = entered_by_people(classroom), files(classroom), points(classroom)
    graded = grade(classroom, *(tmp_path / name for name in download))
    assert (entered_by_people(classroom), files(classroom), points(classroom)) == before
    assert "earlier version" in graded["weissgus_4005"]["note"]
    assert "cut off" in graded["ortizchen_4003"]["note"]
    (page,) = classroom.glob("feedback/abaraada_4001/*/*.html")
    assert "Well argued." in page.read_text("utf-8")
    assert [path.name for path in sorted(classroom.glob("source/*"))] == [
        "02_gradient",
        "05_confusion_matrix",
    ]


def test_nbgraders_own_commands_still_work_in_the_class(tmp_path):
    classroom = unpack(1, "class", tmp_path)
    before = entered_by_people(classroom)
    for command in "autograde", "generate_feedback":
        nbgrader(command, "02_gradient", "--student", "hana", "--force", cwd=classroom)
    assert entered_by_people(classroom) == before
    page = classroom / "feedback" / "hana" / "02_gradient" / "02_gradient.html"
    assert "Divide by n." in page.read_text("utf-8")


@pytest.mark.parametrize("lesson", range(1, 9))
def test_a_notebook_runs_in_a_real_kernel(tmp_path, lesson):
    (path,) = unpack(1, "notebooks", tmp_path).glob(f"0{lesson}_*.ipynb")
    notebook = nbformat.read(path, as_version=4)
    notebook.cells.insert(0, nbformat.v4.new_code_cell(NO_PIXELS))
    cells = execute(notebook).cells
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    assert [o for o in outputs if o.output_type == "error" or o.get("name") == "stderr"] == []
    checks = [cell for cell in cells if cell.source.startswith("check(")]
    assert checks and all("✓" in str(cell.outputs) for cell in checks)
    assert "to see this" not in str(outputs)


def test_the_notebooks_get_full_marks_in_a_new_class(tmp_path, classroom):
    for path in unpack(1, "notebooks", tmp_path).iterdir():
        hand_in(classroom, path.stem, path.stem, path.read_bytes())
    graded = grade(classroom).values()
    assert len(graded) == 8
    assert [row for row in graded if row["auto_score"] != row["auto_max"]] == []
    assert {row["status"] for row in graded} == {"graded"}
