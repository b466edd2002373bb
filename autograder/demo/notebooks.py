"""Synthetic submissions, made from a lesson's own notebooks."""

import json

from autograder.grading.feedback.saved_cells import nbgrader_role
from autograder.grading.model import Notebook
from autograder.lessons import NOTEBOOKS, solutions_folder


def answered(lesson: str, answers: dict[str, str], with_outputs: bool = False) -> Notebook:
    """The student version with the worked answers, but for those given by grade_id."""
    notebook: Notebook = json.loads((NOTEBOOKS / f"{lesson}.ipynb").read_bytes())
    solution = json.loads((solutions_folder() / f"{lesson}.ipynb").read_bytes())
    worked = {cell["id"]: cell for cell in solution["cells"]}
    for cell in notebook["cells"]:
        twin, role = worked[cell["id"]], nbgrader_role(cell)
        if role.get("solution"):
            lines = (line for line in twin["source"] if " SOLUTION" not in line)
            right = "".join(lines).partition("**Rubric**")[0].rstrip()
            cell["source"] = answers.get(role["grade_id"], right)
        # The solution's tick would be false under another answer.
        checks_another = role.get("grade_id", "").removeprefix("test_") in answers
        if with_outputs and cell["cell_type"] == "code" and not checks_another:
            cell.update(outputs=twin["outputs"], execution_count=twin["execution_count"])
    return notebook
