"""What Canvas would give the instructor of a synthetic class. The answers are model-written."""

import itertools
import json
import random
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from autograder.demo.notebooks import answered, label

LESSON = "05_confusion_matrix"
FIRST_NAMES = ("Ada", "Bo", "Chen", "Dara", "Émile", "Farah", "Gus", "Hana")
LAST_NAMES = ("Abara", "Novak", "Ortiz", "Sato", "Weiss")
COUNTING = """\
def confusion_counts(true, predicted, classes):
    classes = {classes}
    counts = np.zeros((len(classes), len(classes)), dtype=int)
    for a, b in zip({pair}):
        counts[classes.index(a), classes.index(b)] += 1
    return counts"""
SHARE = "def {name}(counts):\n    return np.diag(counts) / counts.sum({axis})"
WRITTEN = "Recall for the email, which is cheap. Precision for the gift box, which is not."
# By exercise: the share of the class that makes each mistake.
MISTAKES = {
    "confusion_counts": {
        COUNTING.format(classes="list(classes)", pair="predicted, true"): 0.25,
        COUNTING.format(classes="sorted(classes)", pair="true, predicted"): 0.15,
    },
    "recall_per_class": {
        SHARE.format(name="recall_per_class", axis="axis=0"): 0.2,
        SHARE.format(name="recall_per_class", axis=""): 0.1,
    },
    "precision_per_class": {SHARE.format(name="precision_per_class", axis="axis=1"): 0.2},
}


def write_download(archive: Path, roster: Path) -> None:
    chance = random.Random(5)
    lines = [
        "Student,ID,SIS Login ID,Section,Confusion matrix (123)",
        "    Points Possible,,,,100",
    ]
    with ZipFile(archive, "w", ZIP_DEFLATED) as files:
        for number, (first, last) in enumerate(itertools.product(FIRST_NAMES, LAST_NAMES)):
            user = 4000 + number
            lines.append(f'"{last}, {first}",{user},s{user},Synthetic,{"EX" * (number == 0)}')
            if number < 2:  # one is excused, and one hands in nothing
                continue
            late = "LATE_" * (number % 13 == 0)
            name = f"{last}{first}".lower() + f"_{late}{user}_{user + 80000}_{LESSON}.ipynb"
            files.writestr(name, _handed_in(number, chance))
    roster.write_text("\n".join(lines) + "\n", encoding="utf-8")


def _handed_in(number: int, chance: random.Random) -> str:
    answers = {"recall_or_precision": WRITTEN}
    for exercise, mistakes in MISTAKES.items():
        weights = [*mistakes.values(), 1 - sum(mistakes.values())]
        if source := chance.choices([*mistakes, ""], weights)[0]:
            answers[exercise] = source
    notebook = answered(LESSON, answers, with_outputs=True)
    match number:
        case 2:
            return json.dumps(notebook)[:9000]
        case 3:
            notebook["cells"] = [c for c in notebook["cells"] if not label(c).get("locked")]
        case 4:
            notebook["cells"] = [cell | {"metadata": {}} for cell in notebook["cells"]]
    return json.dumps(notebook)
