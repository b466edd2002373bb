import re

from autograder.lessons import lesson_names
from tests.grading.making import SUMMED_GRADIENT, add, find, save, solved, untouched
from tests.study.commands import course

UNDER_THE_STUB = """def descend(W, slopes, learning_rate):
    raise NotImplementedError()
    return W - learning_rate * slopes"""
NOTE = "Remember that the rows are the true classes."


def test_progress_shows_each_state_and_the_first_thing_to_do(tmp_path):
    notebooks = {
        "01_one_hot": solved("01_one_hot"),
        "02_gradient": solved("02_gradient", gradient=SUMMED_GRADIENT, descend=UNDER_THE_STUB),
        "03_training_loop": b"[bold]cut off",
        "05_confusion_matrix": add(
            untouched("05_confusion_matrix"), NOTE, after="confusion_counts", cell_type="markdown"
        ),
    }
    paths = [save(content, tmp_path / f"{name}.ipynb") for name, content in notebooks.items()]
    before = [path.read_bytes() for path in paths]
    shown = course("progress", tmp_path)
    for line in (
        r"softmax +(\d+)/\1 +done",
        r"gradient +0/\d+ +to fix: summed instead of averaging",
        r"descend +0/\d+ +to fix: .*raise",
        r"03_training_loop can't be marked",
        r"04_customer_model can't be marked: the file is missing",
        r"confusion_counts +0/\d+ +not attempted yet",
        r"not written yet",
        r"Next: fix `gradient` in .*02_gradient.ipynb",
        r"times too big",
    ):
        assert re.search(line, shown), shown
    assert [path.read_bytes() for path in sorted(tmp_path.iterdir())] == before


def test_the_course_can_be_finished_without_its_optional_exercises(tmp_path):
    for lesson in lesson_names():
        notebook = solved(lesson)
        if lesson == "09_regularisation":
            stretch = "train_with_momentum"
            find(notebook, stretch)["source"] = find(untouched(lesson), stretch)["source"]
        save(notebook, tmp_path / "my-work" / f"{lesson}.ipynb")
    shown = course("progress", tmp_path / "my-work")
    assert re.search(r"train_with_momentum +optional +not attempted yet", shown), shown
    assert re.search(r"(\d+) of \1 exercises done, (\d+)/\2 points", shown), shown
    assert "You have finished the course" in shown


def test_an_answer_that_worked_only_on_colab_is_not_done(tmp_path):
    notebook = solved("02_gradient", gradient="def gradient(X, P, Y):\n    return np.gone")
    save(notebook, tmp_path / "02_gradient.ipynb")
    shown = course("progress", 2, tmp_path)
    assert re.search(r"gradient +0/\d+ +to fix", shown), shown
    assert "Next: fix `gradient`" in shown
