"""A lesson's worked solution, as a learner reads it."""

import json
import re
from contextlib import suppress
from pathlib import Path

from autograder.grading.intake.reading import Unreadable, read_notebook
from autograder.grading.model import Notebook
from autograder.lessons import cell_checksum, notebook_bytes, solutions_folder, without_tagged
from autograder.study.trust import trust
from autograder.study.workspace import replace

HIDDEN_TESTS = re.compile(r"\n?### BEGIN HIDDEN TESTS.*?### END HIDDEN TESTS", re.DOTALL)
LESSON_LINK = re.compile(r"\]\((?=\w+\.ipynb)")
BANNER = """<div class="alert alert-block alert-warning">

**This is the worked solution.** Nothing that you type here counts as your work. \
Your own notebook is [{own}](../{own}).

</div>"""


def copy_solution(folder: Path, lesson: str) -> tuple[Path, Path | None]:
    """Returns the copy, and where a damaged or older one was kept. Added notes are left alone."""
    name = Path("worked-solutions", f"{lesson}_solution.ipynb")
    solution = _for_reading(solutions_folder() / f"{lesson}.ipynb")
    with suppress(Unreadable):
        present = set(map(cell_checksum, read_notebook(folder / name)["cells"]))
        if present.issuperset(map(cell_checksum, solution["cells"])):
            return folder / name, None
    kept = replace(folder, name, notebook_bytes(solution))
    trust(folder / name)
    return folder / name, kept


def _for_reading(path: Path) -> Notebook:
    # The tagged cells say how to get the worked solution.
    notebook = without_tagged(json.loads(path.read_bytes()), "needs-install")
    for cell in notebook["cells"]:
        source = HIDDEN_TESTS.sub("", "".join(cell["source"]))
        cell["source"] = LESSON_LINK.sub("](../", source)  # to the learner's own copy
    banner = BANNER.format(own=path.name)
    notebook["cells"].insert(
        0, {"cell_type": "markdown", "id": "banner", "metadata": {}, "source": banner}
    )
    return notebook
