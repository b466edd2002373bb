"""A student's feedback as a notebook, for an LMS that gives it the name of their own upload."""

import json
import re
from collections.abc import Iterable, Iterator

from autograder.class_folder import ClassFolder
from autograder.grading.feedback.content import (
    Notice,
    OwnCell,
    Section,
    StudentFeedback,
    read_feedback,
)
from autograder.grading.feedback.exercises import points
from autograder.grading.feedback.message import Paragraph
from autograder.grading.gradebook.autograded import METADATA
from autograder.grading.model import Record
from autograder.grading.sanitize.html import as_markdown_cell

_MARKDOWN_SYNTAX = re.compile(r"[\\`*\[\]<>&$|~#\n\r]|(?<![^\W_])_|_(?![^\W_])|^[-+=]")


def feedback_notebook(folder: ClassFolder, record: Record) -> str:
    return render_notebook(read_feedback(folder, record))


def render_notebook(feedback: StudentFeedback) -> str:
    """A notebook of Markdown cells, which runs nothing. It names a kernel, or Jupyter would ask."""
    texts = [_opening(feedback), *map(_section, feedback.sections)]
    if feedback.other_work:
        heading = "## Other cells that you wrote or changed"
        texts.append(iter([heading, *map(_work, feedback.other_work)]))
    cells = [
        {"id": f"part-{n}", "cell_type": "markdown", "metadata": {}, "source": "\n\n".join(text)}
        for n, text in enumerate(texts)
    ]
    return json.dumps({"cells": cells, "metadata": METADATA, "nbformat": 4, "nbformat_minor": 5})


def _opening(feedback: StudentFeedback) -> Iterator[str]:
    record = feedback.record
    yield f"# {_text(record.lesson)}: {feedback.total}"
    yield _text(", ".join(filter(None, [f"Feedback for {feedback.addressee}", feedback.handed_in])))
    yield from map(_notice, feedback.notices)
    rows = [
        f"| {_text(exercise.title)} | {exercise.outcome_in_words} | {exercise.points_in_words} |"
        for exercise in (section.exercise for section in feedback.sections)
    ]
    if record.late_penalty:
        rows.append(f"| Late penalty | | \N{MINUS SIGN}{points(record.late_penalty)} |")
    if feedback.sections:
        yield "\n".join(["| Exercise | Result | Points |", "|:--|:--|--:|", *rows])
    yield from _comments(feedback.comments)


def _section(section: Section) -> Iterator[str]:
    exercise = section.exercise
    yield f"## {_text(exercise.title)}: {exercise.points_in_words or 'optional'}"
    if parts := [f"- {_text(part)}" for part in section.parts]:
        yield "\n".join(parts)
    yield from map(_work, section.work)
    if rubric := [f"- {line.sign} {_text(line.name)}: {line.points}" for line in section.rubric]:
        yield "\n".join(rubric)
    yield from map(_notice, section.findings)
    yield from _comments(section.comments)


def _work(work: OwnCell) -> str:
    return _fenced(work.source, "python") if work.is_code else as_markdown_cell(work.source)


def _comments(comments: Iterable[str]) -> Iterator[str]:
    for comment in comments:
        yield "**From your marker**"
        yield as_markdown_cell(f"<blockquote>{comment}</blockquote>")


def _notice(notice: Notice) -> str:
    blocks = [f"**{_text(notice.heading)}**"]
    for part in notice.body:
        if not isinstance(part, Paragraph):
            blocks.append(_fenced(part.text, "text"))
        else:
            pieces = enumerate(map(_text, part.pieces))
            blocks.append("".join(f"<code>{p}</code>" if n % 2 else p for n, p in pieces))
    return "\n\n".join(blocks)


def _fenced(code: str, language: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}{language}\n{code}\n{fence}"


def _text(text: str) -> str:
    """As Markdown that shows this very text. MathJax leaves a dollar alone in an element."""
    escaped = _MARKDOWN_SYNTAX.sub(lambda found: f"&#{ord(found[0])};", text)
    return escaped.replace("&#36;", "<span>&#36;</span>")
