"""The handout as a project that pip can install, with only what a student uses."""

import re
from importlib.metadata import distribution
from pathlib import Path

from jinja2 import Template

from autograder.handout.imports import with_imports
from autograder.handout.material import Material, engine_files, files_in, student_notebook
from autograder.lessons import PACKAGE, notebook_bytes

NAME = "multiclass-course"
TEMPLATES = Path(__file__).with_name("templates")
# `course progress` repairs and runs notebooks. Whatever else these import comes along.
FOLDERS = (
    "lib",
    "autograder/study",
    "autograder/grading/repair",
    "autograder/grading/run",
)
LIBRARIES = "click ipywidgets jupyterlab matplotlib numpy pandas platformdirs psutil requests rich"


def project_files(material: Material) -> dict[str, bytes]:
    code = {"autograder/cli.py": PACKAGE / "cli.py", **engine_files()}
    for folder in FOLDERS:
        code |= files_in(PACKAGE.parent / folder, f"{folder}/")
    notebooks = {f"notebooks/{name}": path for name, path in material.in_one_folder().items()}
    code = with_imports(code)
    files = {"README.md": TEMPLATES / "README.md"} | code | notebooks
    contents = {name: _content(path) for name, path in files.items()}
    checks = material.checks()
    packaging = _packaging(sorted([*code, *checks]))
    return {f"{NAME}/{name}": content for name, content in (contents | checks | packaging).items()}


def _content(path: Path) -> bytes:
    return notebook_bytes(student_notebook(path)) if path.suffix == ".ipynb" else path.read_bytes()


def _packaging(code: list[str]) -> dict[str, bytes]:
    installed = distribution(NAME)
    ranges = {re.split("[<>=]", line)[0]: line for line in installed.requires or []}
    # Only nnetsauce holds scikit-learn back, and lesson 06 installs that if it is wanted.
    learn = re.sub(r"<[\d.]+", "<2", ranges["scikit-learn"])
    template = Template((TEMPLATES / "pyproject.toml.jinja").read_text("utf-8"), trim_blocks=True)
    requirements = [*(ranges[name] for name in LIBRARIES.split()), learn, ranges["scipy"]]
    texts = {
        "pyproject.toml": template.render(
            package=installed.metadata, requirements=requirements, code=code
        ),
        "LICENSE": installed.read_text("licenses/LICENSE"),
    }
    return {name: text.encode() for name, text in texts.items() if text}
