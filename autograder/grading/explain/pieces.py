"""The parts of a cell that can be edited, each in the form of one function."""

import ast
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from autograder.checks.locating.scope import Scope
from autograder.checks.source import Definition
from autograder.grading.explain.questions import PlainQuestion
from autograder.grading.repair.names import names_in
from autograder.grading.repair.parsing import read_code
from autograder.grading.repair.recognise import SubmittedCell

MOST_CHARACTERS, MOST_NEARBY_NAMES = 10_000, 3


@dataclass(frozen=True)
class Piece:
    cell: SubmittedCell
    place: int  # of the cell
    definition: Definition
    above: str = ""
    below: str = ""
    indent: str | None = None  # of a function or method; None for the whole cell

    def scope(self, number: int, model_answers: dict[str, str]) -> Scope:
        """What may be edited. A line given to the student is left, unless the model changes it."""
        sound = set()
        if given := self.cell.origin:
            model = model_answers.get(given.grade_id, given.source)
            sound = set(given.source.split("\n")) & set(model.split("\n"))
        lines = self.cell.source.split("\n")
        cleared: list[ast.AST] = []
        for node in self.definition.parents:
            if isinstance(node, ast.FunctionDef | ast.ClassDef) and self.indent is None:
                cleared.append(node)  # it is a piece of its own
            elif isinstance(node, ast.stmt):
                start = self.definition.line(node).number - 1
                end = start + (node.end_lineno or 0) - node.lineno
                cleared += [node] if sound.issuperset(lines[start : end + 1]) else []
        return Scope(number, self.definition, cleared=cleared)

    def takes_over_a_name(self, text: str, model_answers: dict[str, str]) -> bool:
        """Whether an edit sets a notebook variable that neither the student nor the model sets."""
        model = model_answers.get(self.cell.origin.grade_id, "") if self.cell.origin else ""
        known = names_in(self.cell.source).binds | names_in(model).binds
        return not names_in(self.version(text)[1]).binds <= known

    def version(self, text: str) -> tuple[int, str]:
        """The cell's place, and its code with this in place of the definition's text."""
        lines = text.split("\n")
        if self.indent is None:
            return self.place, "\n".join(line.removeprefix(" ") for line in lines[1:])
        return self.place, self.above + "\n".join(self.indent + line for line in lines) + self.below


def pieces_of(question: PlainQuestion, tested: Collection[str]) -> Iterator[Piece]:
    """The code to edit, nearest the tests first, but no other answer that is `tested`."""
    for cell in reversed(question.own_cells):
        if cell.origin and cell.origin.grade_id in tested and cell is not question.answer:
            continue
        place = question.code.cells.index(cell)
        above = [question.code.names[other] for other in question.code.cells[:place]]
        made = [name for names in above for name in sorted(names.binds - names.imports)]
        used = question.code.names[cell].reads
        nearby = {*made[-MOST_NEARBY_NAMES:], *used.intersection(made)}
        yield from _pieces(cell, place, sorted(filter(str.isidentifier, nearby)))


def _pieces(cell: SubmittedCell, place: int, nearby: list[str]) -> Iterator[Piece]:
    """Code outside any function becomes one, whose parameters are the notebook's nearby names."""
    code = read_code(cell.source)
    if code.error or not (code.python and code.tree.body) or len(code.python) > MOST_CHARACTERS:
        return
    lines = code.python.split("\n")
    dropped = cell.source.count("\n") - code.python.count("\n")  # blank lines at the top
    members = (n for c in code.tree.body if isinstance(c, ast.ClassDef) for n in c.body)
    for node in [*code.tree.body, *members]:
        if isinstance(node, ast.FunctionDef):
            start, end = node.lineno - 1, node.end_lineno or 0
            indent = lines[start][: node.col_offset]
            text = "\n".join(line.removeprefix(indent) for line in lines[start:end])
            above, below = "\n".join([*lines[:start], ""]), "\n".join(["", *lines[end:]])
            yield Piece(cell, place, Definition(dropped + node.lineno, text), above, below, indent)
    text = "\n".join([f"def cell({', '.join(nearby)}):", *(f" {line}" for line in lines)])
    yield Piece(cell, place, Definition(dropped, text))
