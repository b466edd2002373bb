"""A lesson's worked solution, as a learner reads it."""

import json
import re
from contextlib import suppress
from pathlib import Path

from autograder.grading.intake.reading import Unreadable, read_notebook
from autograder.grading.model import Notebook
from autograder.lessons import cell_checksum, notebook_bytes, solutions_folder, without_tagged
from autograder.study.workspace import replace

HIDDEN_TESTS = re.compile(r"\n?### BEGIN HIDDEN TESTS.*?### END HIDDEN TESTS", re.DOTALL)
LESSON_LINK = re.compile(r"\]\((?=\w+\.ipynb)")


def copy_solution(folder: Path, lesson: str) -> tuple[Path, Path | None]:
    """Returns the copy, and where a damaged or older one was kept. Added notes are left alone."""
    name = Path("worked-solutions", f"{lesson}.ipynb")
    solution = _for_reading(solutions_folder() / name.name)
    with suppress(Unreadable):
        present = set(map(cell_checksum, read_notebook(folder / name)["cells"]))
        if present.issuperset(map(cell_checksum, solution["cells"])):
            return folder / name, None
    return folder / name, replace(folder, name, notebook_bytes(solution))


def _for_reading(path: Path) -> Notebook:
    # The tagged cells say how to get the worked solution.
    notebook = without_tagged(json.loads(path.read_bytes()), "needs-install")
    for cell in notebook["cells"]:
        source = HIDDEN_TESTS.sub("", "".join(cell["source"]))
        cell["source"] = LESSON_LINK.sub("](../", source)  # to the learner's own copy
    return notebook
