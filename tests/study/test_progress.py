import re

from autograder.lessons import lesson_names
from tests.grading.making import SUMMED_GRADIENT, run, save, solved, untouched


def test_progress_shows_each_state_and_the_first_thing_to_do(tmp_path):
    notebooks = {
        "01_one_hot": solved("01_one_hot"),
        "02_gradient": solved("02_gradient", gradient=SUMMED_GRADIENT),
        "03_training_loop": b"[bold]cut off",
        "05_confusion_matrix": untouched("05_confusion_matrix"),
    }
    paths = [save(content, tmp_path / f"{name}.ipynb") for name, content in notebooks.items()]
    before = [path.read_bytes() for path in paths]
    shown = run("course", "progress", ".", cwd=tmp_path)
    for line in (
        r"softmax +(\d+)/\1 +done",
        r"gradient +0/\d+ +to fix: summed instead of averaging",
        r"03_training_loop can't be marked",
        r"04_customer_model can't be marked: the file is missing",
        r"confusion_counts +0/\d+ +not attempted yet",
        r"not written yet",
        r"Next: fix `gradient` in 02_gradient.ipynb",
        r"times too big",
    ):
        assert re.search(line, shown), shown
    assert [path.read_bytes() for path in sorted(tmp_path.iterdir())] == before


def test_the_worked_solutions_finish_the_course(tmp_path):
    for lesson in lesson_names():
        save(solved(lesson), tmp_path / "my-work" / f"{lesson}.ipynb")
    shown = run("course", "progress", cwd=tmp_path)
    assert re.search(r"(\d+) of \1 exercises done, (\d+)/\2 points", shown), shown
    assert "You have finished the course" in shown
