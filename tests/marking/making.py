"""A small class's written answers (model-written), and what a marker does with a sheet."""

from contextlib import contextmanager

from openpyxl import load_workbook

from tests.grading.making import find

LESSON, QUESTION = "05_confusion_matrix", "recall_or_precision"
SHEET = f"marking-sheets/{LESSON}.xlsx"
ANSWERS = {
    "annika": "Recall for the email, at $20 or $0.",
    "bertrand": '=HYPERLINK("https://example.org", "Precision")',
    "catalina": "#N/A",
    "dmitri": "召回率更重要。\n\n- 第二行",
}


def set_rubric(instructor, *points):
    """Give the small lesson's question these points, each a title, a wording and a worth."""
    lines = (
        f"- {title and f'**{title}**'} ({worth} points): {text}" for title, text, worth in points
    )
    text = "\n".join(["Twice is double.\n\n**Rubric**\n", *lines])
    instructor.edit(lambda source: find(source, "why").update(source=text))
    instructor.set_points(sum(worth for *_, worth in points), "why")


@contextmanager
def editing(path=SHEET, save_as=None):
    """The first tab of a sheet, which is saved afterwards."""
    book = load_workbook(path)
    yield book.worksheets[0]
    book.save(save_as or path)


def fill(path=SHEET, save_as=None, **typed):
    """Type each student's scores and comment into the row that has their answer."""
    with editing(path, save_as) as tab:
        rows = {row[1].value: row for row in tab.iter_rows(min_row=2)}
        for student, values in typed.items():
            for cell, value in zip(rows[ANSWERS[student]][2:], values, strict=False):
                cell.value = value
