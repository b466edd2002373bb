import os
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import yaml

from autograder.lessons import lesson_names
from tests.grading.making import SUMMED_GRADIENT, add, lost, run, save, solved

ROOT = Path(__file__).parents[2]


def test_conda_gets_the_same_ranges_as_pip():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    *conda, _, _ = yaml.safe_load((ROOT / "environment.yml").read_text("utf-8"))["dependencies"]
    wanted = [f"python{project['requires-python']}", *project["dependencies"]]
    from_conda = [name for name in wanted if not name.startswith("nnetsauce")]
    assert [name.replace("matplotlib-base", "matplotlib") for name in conda] == from_conda


def test_ci_runs_the_readmes_test_command():
    lines = (ROOT / "README.md").read_text("utf-8").splitlines()
    (command,) = (line for line in lines if line.startswith("python3") and "pytest" in line)
    assert command in (ROOT / ".ci" / "run").read_text("utf-8")


def test_the_wheel_carries_the_lessons_and_keeps_its_solutions_from_students_code(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    site = tmp_path / "site"
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(site)

    def course(*arguments):
        run("course", *arguments, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(site)})

    course("start", "--no-lab")
    assert sorted(path.stem for path in tmp_path.glob("my-work/*.ipynb")) == lesson_names()
    solution = site / "autograder" / "bundled" / "solutions" / "02_gradient.ipynb"
    assert solution.is_file()
    copier = add(solved("02_gradient", gradient=SUMMED_GRADIENT), f"%run {solution}", "gradient")
    add(copier, "import autograder; print(autograder.__path__)")
    save(copier, tmp_path / "inbox" / "copier" / "mine.ipynb")
    course("grade", "inbox")
    assert set(lost(tmp_path / "my-class", "copier")) == {"gradient"}
    (graded,) = tmp_path.glob("my-class/autograded/copier/*/*.ipynb")
    assert str(site / "autograder'") in graded.read_text("utf-8")
