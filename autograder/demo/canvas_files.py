"""What Canvas would give the instructor of a synthetic class."""

import itertools
import json
import random
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from autograder.demo.answers import CONFUSION, choose_answers
from autograder.demo.notebooks import answered
from autograder.grading.feedback.saved_cells import nbgrader_role

FIRST_NAMES = ("Ada", "Bo", "Chen", "Dara", "Émile", "Farah", "Gus", "Hana")
LAST_NAMES = ("Abara", "Novak", "Ortiz", "Sato", "Weiss")
STUDENTS = dict(enumerate(itertools.product(FIRST_NAMES, LAST_NAMES), 4000))  # by Canvas's id
EXCUSED, ABSENT, CUT_OFF, TESTS_DELETED, METADATA_LOST = range(4000, 4005)
LATE = range(4013, 4040, 13)


def write_gradebook(path: Path) -> None:
    lines = [
        "Student,ID,SIS Login ID,Section,02 Gradient (122),05 Confusion matrix (123)",
        "    Points Possible,,,,100,100",
    ]
    for user, (first, last) in STUDENTS.items():
        grade = "EX" if user == EXCUSED else ""
        lines.append(f'"{last}, {first}",{user},s{user},Synthetic,{grade},{grade}')
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")


def write_download(archive: Path, lesson: str) -> None:
    chance = random.Random(lesson)
    with ZipFile(archive, "w", ZIP_DEFLATED) as files:
        for user, (first, last) in STUDENTS.items():
            if user not in (EXCUSED, ABSENT):
                late, attachment = "LATE_" * (user in LATE), chance.randrange(10**6, 10**7)
                name = f"{last}{first}".lower() + f"_{late}{user}_{attachment}_{lesson}.ipynb"
                files.writestr(name, _handed_in(lesson, user, chance))


def _handed_in(lesson: str, user: int, chance: random.Random) -> str:
    notebook = answered(lesson, choose_answers(chance), with_outputs=True)
    cells = notebook["cells"]
    if user == CUT_OFF and lesson == CONFUSION:
        return json.dumps(notebook)[:9000]
    if user == TESTS_DELETED and lesson == CONFUSION:
        notebook["cells"] = [cell for cell in cells if not nbgrader_role(cell).get("locked")]
    if user == METADATA_LOST and lesson == CONFUSION:
        notebook["cells"] = [cell | {"metadata": {}} for cell in cells]
    return json.dumps(notebook)
