"""Read the model answers and rubrics out of an instructor's source notebook."""

import math
import re
from dataclasses import dataclass

from autograder.class_folder import ClassFolder
from autograder.errors import CourseError
from autograder.grading.intake.reading import Unreadable, read_notebook
from autograder.grading.model import Cell, RubricPoint

_HIDDEN = re.compile(r"(?ms)^[^\n]*BEGIN (SOLUTION|MARK SCHEME)[^\n]*\n(.*?)^[^\n]*END \1[^\n]*$")
_HEADING = re.compile(r"(?im)^[#*_ ]*(?:rubric|mark(?:ing)? scheme)[*_: ]*$")
_BULLET = re.compile(r"(?m)^(?:[-*+]|\d+[.)]) +")
_WORTH = re.compile(r"(?i)[(\[]?(?<![\w.,])(\d*[.,]?\d+) *(?:points?|pts?|marks?)\b[)\]]?")
_TITLED = re.compile(r"\*\*(.+?)\*\*(.*)")
_POINT_EACH = re.compile(r"(?im)^[*_]*(?:for the marker, )?a point each(?: for)?:(.+?)[.*_ ]*$")
_PUNCTUATION = " :,-\N{EN DASH}\N{EM DASH}"


@dataclass(frozen=True)
class Question:
    """A cell that a person marks. All its texts are Markdown."""

    lesson: str
    notebook: str
    cell: str  # nbgrader's grade_id
    points: float
    prompt: str
    model_answer: str  # with the rubric, if that couldn't be read as separate points
    rubric: tuple[RubricPoint, ...]
    problem: str = ""  # why a rubric's points can't be used


def read_questions(folder: ClassFolder, lesson: str) -> list[Question]:
    questions = []
    for notebook in folder.notebooks(lesson):
        try:
            cells = read_notebook(folder.source(lesson, notebook))["cells"]
        except Unreadable as cause:
            raise CourseError(f"{folder.source(lesson, notebook)}: {cause}") from cause
        above = ""
        for cell in cells:
            role = cell["metadata"].get("nbgrader", {})
            if role.get("task") or (role.get("grade") and role.get("solution")):
                questions.append(_question(lesson, notebook, cell, above))
            is_prose = cell["cell_type"] == "markdown" and not role.get("grade")
            above = cell["source"] if is_prose and not role.get("task") else ""
    return questions


def read_rubrics(
    folder: ClassFolder, lesson: str
) -> dict[tuple[str, str], tuple[RubricPoint, ...]]:
    """By notebook and grade_id, for each question that has one."""
    return {(q.notebook, q.cell): q.rubric for q in read_questions(folder, lesson) if q.rubric}


def _question(lesson: str, notebook: str, cell: Cell, above: str) -> Question:
    role, source = cell["metadata"]["nbgrader"], cell["source"]
    worth = float(role.get("points", 0))
    name = role.get("grade_id", "")
    if cell["cell_type"] == "code":
        listing = f"````python\n{source}\n````"
        return Question(lesson, notebook, name, worth, _last_section(above), listing, ())
    if role.get("task"):
        prompt, hidden = _HIDDEN.sub("", source).strip(), _hidden_text(source)
    else:  # without markers, nbgrader hides the whole of an answer cell
        prompt, hidden = _last_section(above), _hidden_text(source) or source
    answer, rubric = _split(hidden, all_rubric=bool(role.get("task")))
    total, problem = sum(point.points for point in rubric), ""
    if rubric and not math.isclose(total, worth):
        answer, rubric = hidden, ()
        problem = f"its rubric adds up to {total:g} points, but the cell is worth {worth:g}"
    return Question(lesson, notebook, name, worth, prompt, answer.strip(), rubric, problem)


def _hidden_text(source: str) -> str:
    return "\n".join(text for _, text in _HIDDEN.findall(source))


def _last_section(markdown: str) -> str:
    return re.split(r"(?m)^(?=#+ )", markdown)[-1].strip()


def _split(hidden: str, all_rubric: bool) -> tuple[str, tuple[RubricPoint, ...]]:
    """The model answer, and the points of the rubric below it."""
    if line := _POINT_EACH.search(hidden):
        points = tuple(RubricPoint("", text.strip(), 1.0, 0.0) for text in line[1].split(";"))
        return _POINT_EACH.sub("", hidden), points
    answer, *below = _HEADING.split(hidden, maxsplit=1)
    if not below and not all_rubric:
        return hidden, ()
    answer, scheme = (answer, below[0]) if below else ("", hidden)
    introduction, *items = _BULLET.split(scheme)
    # A paragraph below a point is advice to the marker, and no part of the point.
    parts = [item.partition("\n\n") for item in items]
    points = tuple(filter(None, (_point(item) for item, _, _ in parts)))
    if not points or len(points) < len(items):
        return hidden, ()
    texts = answer, introduction, *(advice for _, _, advice in parts)
    return "\n\n".join(filter(None, map(str.strip, texts))), points


def _point(item: str) -> RubricPoint | None:
    item = " ".join(item.split())
    if not (worth := _WORTH.search(item)):
        return None
    text, title = f"{item[: worth.start()]}{item[worth.end() :]}".strip(_PUNCTUATION), ""
    if titled := _TITLED.match(text):
        title, text = (part.strip(_PUNCTUATION) for part in titled.groups())
    return RubricPoint(title, text, float(worth[1].replace(",", ".")), earned=0.0)
