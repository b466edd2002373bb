"""Classes for the benchmarks, made from the source notebook of any plain nbgrader assignment."""

import json
import random
import re
import shutil
from pathlib import Path

from autograder.grading.feedback.saved_cells import nbgrader_role
from autograder.grading.model import Notebook
from autograder.grading.repair.assignment import model_answers_in
from benchmarks.classes import WRONG_EVERY, timed

KERNEL = {"name": "python3", "language": "python", "display_name": "Python 3"}
MARKER = re.compile(r"(?m)^.*(BEGIN|END) SOLUTION.*\n?")
SOLUTION = re.compile(r"(?s)BEGIN SOLUTION.*?END SOLUTION")
SLIPS = {
    r"(?<=[\w)\] ])\+(?!=)": "-",
    r"(?<=[\w)\]]) ?\* ?(?=[\w(])": " + ",
    r"(?<=[\w)\] ])/(?=[\w( ])": "*",
    r"==": "!=",
    r"(?<= )>(?= )": "<",
    r"(?<![\w.])[1-9](?![\w.])": "0",
    r"(?<![\w.])0(?![\w.])": "1",
    r"\bmean\b": "sum",
    r"\breturn (?=.)": "_ = ",
    r"(?<=\.)[a-z](?=\w+\()": "",  # a misspelt method
}


def add_assignment(root: Path, source: Path, lesson: str) -> None:
    """The notebook, with the files beside it, as an assignment of its own."""
    place = root / "source" / lesson
    shutil.copytree(source.parent, place, ignore=shutil.ignore_patterns("*.ipynb", ".*"))
    notebook = json.loads(source.read_bytes())
    notebook["metadata"]["kernelspec"] = KERNEL
    _save(notebook, place / f"{lesson}.ipynb")


def make_classes(stock: Path, ours: Path) -> None:
    """From the source/ in `stock`, each grader releases the assignments by its own commands."""
    shutil.copytree(stock, ours)
    timed(["course", "init", "--no-lessons", "."], cwd=ours)
    timed(["nbgrader", "update", "source"], cwd=stock)
    timed(["nbgrader", "generate_assignment", "*"], cwd=stock)


def blank_copy(root: Path, lesson: str) -> Notebook:
    return json.loads((root / "release" / lesson / f"{lesson}.ipynb").read_bytes())


def answered_copy(root: Path, lesson: str, chance: random.Random | None = None) -> Notebook:
    """With the model answers. With `chance`, one line of them has a slip."""
    notebook = blank_copy(root, lesson)
    answers = model_answers_in(root / "source" / lesson / f"{lesson}.ipynb")
    cells = [cell for cell in notebook["cells"] if nbgrader_role(cell).get("solution")]
    for cell in cells:
        cell["source"] = answers[nbgrader_role(cell)["grade_id"]]
    # A slip in a `while` loop would mostly measure the two graders' time limits.
    code = [c for c in cells if c["cell_type"] == "code" and "while " not in c["source"]]
    tested = [cell for cell in code if not nbgrader_role(cell).get("grade")]
    slips = [(cell, slip) for cell in tested for slip in _slips(cell["source"])] if chance else []
    if chance and slips:
        cell, source = chance.choice(slips)
        cell["source"] = source
    for cell in cells:
        cell["source"] = MARKER.sub("", cell["source"])
    return notebook


def hand_in(inbox: Path, student: str, lesson: str, notebook: Notebook) -> None:
    _save(notebook, inbox / student / lesson / f"{lesson}.ipynb")


def write_plain_class(inbox: Path, stock: Path, lesson: str, size: int, seed: int) -> None:
    """Distinct notebooks, saved with the model answer's outputs. Every third has a slip."""
    hand_in(stock / "submitted", "model", lesson, answered_copy(stock, lesson))
    timed(["nbgrader", "autograde", lesson], cwd=stock)
    executed = json.loads((stock / "autograded/model" / lesson / f"{lesson}.ipynb").read_bytes())
    shutil.rmtree(stock / "submitted")
    chance = random.Random(seed)
    for number in range(size):
        notebook = answered_copy(stock, lesson, None if number % WRONG_EVERY else chance)
        for cell, done in zip(notebook["cells"], executed["cells"], strict=True):
            if cell["cell_type"] == "code":
                cell["outputs"] = done["outputs"]
            if cell["cell_type"] == "code" and nbgrader_role(cell).get("solution"):
                cell["source"] += f"\n# Attempt {chance.random()}"
        hand_in(inbox, f"student{number:04}", lesson, notebook)


def _slips(source: str) -> list[str]:
    spans = [found.span() for found in SOLUTION.finditer(source)] or [(0, len(source))]
    return [
        source[: found.start()] + slip + source[found.end() :]
        for pattern, slip in SLIPS.items()
        for start, end in spans
        for found in re.compile(pattern).finditer(source, start, end)
        if "#" not in source[: found.start()].rpartition("\n")[2]
    ]


def _save(notebook: Notebook, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(notebook), encoding="utf-8")
