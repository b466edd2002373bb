"""Lay out one marker's workbook: a tab for each question, and a guide."""

import io
import re
from collections.abc import Iterable, Mapping, Sequence

from openpyxl import Workbook
from openpyxl.cell import Cell, WriteOnlyCell
from openpyxl.styles import Alignment, Border, Font, NamedStyle, PatternFill, Side
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

from autograder.grading.feedback.exercises import points
from autograder.grading.gradebook.questions import Question
from autograder.marking.answers import WrittenAnswer
from autograder.marking.sheets.codes import RowCode
from autograder.marking.sheets.columns import ANSWER, CODE, COMMENT, EARLIER_SCORE, score_columns

Rows = Sequence[tuple[RowCode, WrittenAnswer]]

MAX_CELL = 32_000  # characters; Excel allows few more
CUT = "\n[The rest is too long for a spreadsheet. It is in Formgrader.]"
GUIDE = "Guide"
INSTRUCTIONS = (
    "Each row is one student's answer. Type a number in each of its yellow score cells, with 0 "
    "for a point that wasn't earned. The student will see your comment, which may hold links and "
    "maths between dollar signs. Leave a row empty to skip it, and leave its code as it is. Save "
    "the file and send it back. Keep it from students, since it holds the model answers."
)
_NOT_IN_XML = re.compile("[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_NOT_IN_TAB_NAME = re.compile(r"[\[\]:*?/\\']")


def workbook_bytes(questions: Mapping[Question, Rows]) -> bytes:
    book = Workbook(write_only=True)
    for style in _styles():
        book.add_named_style(style)
    for question, rows in questions.items():
        _Tab(book, _NOT_IN_TAB_NAME.sub("_", question.cell)[:28]).add_answers(question, rows)
    _Tab(book, GUIDE).add_guide(questions)
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def shown_text(answer: WrittenAnswer) -> str:
    text = answer.text
    return text if len(text) <= MAX_CELL else text[:MAX_CELL] + CUT


class _Tab:
    def __init__(self, book: Workbook, name: str) -> None:
        self._sheet = book.create_sheet(name)

    def add_answers(self, question: Question, rows: Rows) -> None:
        sheet, columns = self._sheet, score_columns(question)
        marked = any(answer.mark.manual_score is not None for _, answer in rows)
        headings = [
            (CODE, 11),
            (f"{ANSWER}\nThe question and a model answer are on the {GUIDE} tab.", 75),
            *((f"{column.heading}\n{column.guidance}".strip(), 22) for column in columns),
            (COMMENT, 40),
            *[(EARLIER_SCORE, 10)] * marked,
        ]
        self._set_widths(width for _, width in headings)
        sheet.freeze_panes = "C2"
        for number, column in enumerate(columns, 3):
            letter, most = get_column_letter(number), points(column.most)
            rule = DataValidation("decimal", formula1="0", formula2=most, operator="between")
            rule.error, rule.showErrorMessage = f"Type a number from 0 to {most}.", True
            rule.add(f"{letter}2:{letter}{len(rows) + 1}")
            sheet.data_validations.append(rule)
        sheet.append([self._cell(heading, "heading") for heading, _ in headings])
        for code, answer in rows:
            sheet.append(
                [
                    self._cell(str(code), "code"),
                    self._cell(shown_text(answer), "text"),
                    *(self._cell(None, "score") for _ in columns),
                    self._cell(answer.comment, "comment"),
                    *[self._cell(answer.mark.manual_score, "text")] * marked,
                ]
            )

    def add_guide(self, questions: Iterable[Question]) -> None:
        self._set_widths([30, 110])
        lines = [("How to mark", INSTRUCTIONS)]
        for question in questions:
            worth = f"{question.lesson}, {question.cell}, out of {points(question.points)}"
            lines += [("", ""), ("Question", worth), ("It asks", question.prompt)]
            lines.append(("Model answer", question.model_answer))
            lines += [(c.heading, c.guidance) for c in score_columns(question) if c.guidance]
        for label, text in lines:
            cells = [self._cell(label, "heading"), self._cell(text[:MAX_CELL], "text")]
            self._sheet.append(cells if label else [])

    def _set_widths(self, widths: Iterable[int]) -> None:
        for number, width in enumerate(widths, 1):
            self._sheet.column_dimensions[get_column_letter(number)].width = width

    def _cell(self, value: str | float | None, style: str) -> Cell:
        cell = WriteOnlyCell(self._sheet)
        cell.style = style
        if isinstance(value, str) and value:
            cell.value = _NOT_IN_XML.sub("", value)
            # Text that looks like a formula stays text, even after someone has edited its cell.
            cell.data_type, cell.quotePrefix = "s", True
        elif not isinstance(value, str):
            cell.value = value
        return cell


def _styles() -> list[NamedStyle]:
    line = Side("thin", color="C8CDD2")

    def style(
        name: str, font: Font, fill: str = "FFFFFF", number_format: str = "General"
    ) -> NamedStyle:
        return NamedStyle(
            name,
            font=font,
            fill=PatternFill("solid", fgColor=fill),
            border=Border(line, line, line, line),
            alignment=Alignment(vertical="top", wrap_text=True),
            number_format=number_format,
        )

    plain = Font("Calibri", 11)
    return [
        style("heading", Font("Calibri", 11, bold=True), fill="E4ECF4"),
        style("code", Font("Calibri", 7, color="6B7480")),
        style("text", plain),
        style("score", plain, fill="FFF9DB"),
        # As text, so that a comment may start with a dash or an equals sign.
        style("comment", plain, number_format="@"),
    ]
