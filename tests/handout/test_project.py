"""From the installed wheel, to a handout, to a student's installation."""

import json
import re
import sys
import tomllib
from zipfile import ZipFile

import pytest
from packaging.requirements import Requirement

from autograder.lessons import PACKAGE
from tests.grading.making import SUMMED_GRADIENT, add, find, save, solved
from tests.handout.unpacking import assert_no_answer_in, contents, install
from tests.study.commands import course

LESSON = "02_gradient"


def installed_course(python, *words, **options):
    return python("from autograder.cli import main; main()", *words, **options)


@pytest.fixture(scope="module")
def handout(tmp_path_factory):
    folder = tmp_path_factory.mktemp("instructor")
    python = install(PACKAGE.parent, folder / "site")
    installed_course(python, "handout", "handout.zip")
    return folder / "handout.zip"


def test_a_checkout_gives_the_same_handout_as_the_wheel(handout, tmp_path):
    course("handout", "handout.zip")
    ours, theirs = contents(tmp_path / "handout.zip"), contents(handout)
    assert ours.keys() | {"LICENSE"} == theirs.keys()
    assert {name for name in ours if ours[name] != theirs[name]} <= {"pyproject.toml"}


def test_it_asks_for_what_its_code_imports_and_nothing_of_the_instructors(handout):
    files = contents(handout)
    listed = tomllib.loads(files["pyproject.toml"].decode())["project"]["dependencies"]
    asked = {need.name: need.specifier for need in map(Requirement, listed)}
    assert not asked.keys() & {"nbgrader", "nnetsauce", "sqlalchemy", "jupytext"}
    assert "1.10" in asked["scikit-learn"]
    code = b"\n".join(content for name, content in files.items() if name.endswith(".py")).decode()
    imported = set(re.findall(r"^\s*(?:from (\w+)[\w.]* import |import (\w+))", code, re.M))
    modules = {a or b for a, b in imported} - sys.stdlib_module_names - {"autograder", "lib"}
    with_jupyterlab = {"IPython", "ipykernel", "traitlets", "nbformat", "jupyter_server", "tornado"}
    assert modules - with_jupyterlab - {"sklearn", "joblib"} <= asked.keys()


def test_no_answer_or_hidden_test_is_anywhere_in_it(handout):
    files = contents(handout)
    tops = {name.partition("/")[0] for name in files}
    assert tops == {"LICENSE", "README.md", "pyproject.toml", "autograder", "lib", "notebooks"}
    unused = "demo", "classroom", "export", "marking", "grading/gradebook"
    assert not any(name.startswith(f"autograder/{folder}/") for name in files for folder in unused)
    assert_no_answer_in(files)


def test_a_student_installs_one_handout_then_the_next_and_all_is_still_marked(tmp_path):
    course("handout", "1.zip", "--lesson", "1", "--lesson", "5")
    course("handout", "2.zip", "--lesson", "2")
    python = install(tmp_path / "1.zip", tmp_path / "site")
    installed_course(python, "start", "--no-lab")
    save(solved("01_one_hot"), tmp_path / "my-work/01_one_hot.ipynb")
    save(solved("05_confusion_matrix"), tmp_path / "my-work/05_confusion_matrix.ipynb")

    project = tmp_path / "multiclass-course"
    save(b"raise ImportError", project / "autograder/checks/exercises/left_by_an_older_handout.py")
    with ZipFile(tmp_path / "2.zip") as zipped:
        zipped.extractall(tmp_path)
    python = install(project, tmp_path / "site")
    assert not list(tmp_path.glob("site/**/01_one_hot.ipynb"))
    assert f"{LESSON}.ipynb is new" in installed_course(python, "update")
    shown = installed_course(python, "progress")
    assert re.search(r"01_one_hot +8/8", shown) and "Next: write `gradient`" in shown
    assert re.search(r"05_confusion_matrix +(\d+)/\1", shown)

    imports = "import lib; from autograder import check, hint; print(lib.__file__)"
    shown = python(
        f"{imports}; hint('gradient')\n{SUMMED_GRADIENT}\ncheck(gradient)", succeeds=False
    )
    assert str(tmp_path / "site") in shown and "Hint 1" in shown and "times too big" in shown
    in_my_work = f"import os; os.chdir('my-work'); {imports}; hint('softmax')"
    assert "Hint 1" in python(in_my_work)
    assert "holds no solutions" in installed_course(python, "solution", "2", succeeds=False)


def test_a_class_handout_has_the_instructors_edits_and_files_but_no_secret(classroom, tmp_path):
    source = classroom / "source" / LESSON / f"{LESSON}.ipynb"
    notebook = add(json.loads(source.read_bytes()), "Due on Friday.", cell_type="markdown")
    save(notebook, source)
    save(b"1,2", source.with_name("extra.csv"))
    course("handout", tmp_path / "handout.zip", "--class-dir", classroom)
    files = contents(tmp_path / "handout.zip")
    assert b"Due on Friday." in files[f"notebooks/{LESSON}.ipynb"]
    assert files["notebooks/extra.csv"] == b"1,2"
    (secret,) = re.findall(r'secret="(\w+)"', "".join(find(notebook, "test_gradient")["source"]))
    assert not any(secret.encode() in content for content in files.values())

    save(add(notebook, f'check(gradient, secret="{secret}")'), source)
    assert "holds a solution or a hidden test" in refusal(tmp_path / "leaky.zip", classroom)
    assert not (tmp_path / "leaky.zip").exists()


def refusal(file, class_dir):
    return course("handout", file, "--class-dir", class_dir, succeeds=False)


def test_only_an_earlier_handout_is_overwritten(tmp_path):
    with ZipFile(tmp_path / "submissions.zip", "w") as zipped:
        zipped.writestr("ada.ipynb", "{}")
    assert "isn't a handout" in course("handout", "submissions.zip", succeeds=False)
    assert ZipFile(tmp_path / "submissions.zip").namelist() == ["ada.ipynb"]
    for _ in range(2):
        course("handout", "week.zip", "--lesson", "2")


def test_a_wrong_name_or_folder_is_refused_and_nothing_is_written(tmp_path):
    assert "doesn't end in .zip" in refusal(tmp_path / "grades.csv", tmp_path)
    assert "isn't a class folder" in refusal(tmp_path / "handout.zip", tmp_path / "missing")
    assert list(tmp_path.iterdir()) == []


def test_only_the_chosen_lessons_are_handed_out(tmp_path):
    course("handout", "some.zip", "--lesson", "4", "--lesson", LESSON)
    notebooks = [name for name in contents(tmp_path / "some.zip") if name.endswith(".ipynb")]
    assert notebooks == [f"notebooks/{LESSON}.ipynb", "notebooks/04_customer_model.ipynb"]
