"""The feedback notebook, as nbconvert's Markdown parser shows it."""

from dataclasses import replace

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbconvert.filters import markdown2html

from autograder.grading.feedback.as_notebook import render_notebook
from autograder.grading.feedback.content import gather_feedback
from autograder.grading.model import RubricPoint
from autograder.grading.sanitize.notebook import sanitize_notebook
from tests.feedback.making import MARKUP, SUMMED, WAITING, cell, notebook, record


def read(record, *cells):
    feedback = gather_feedback(record, {"": sanitize_notebook(notebook(*cells))["cells"]})
    made = nbformat.reads(render_notebook(feedback), as_version=4)
    nbformat.validate(made)
    assert {each.cell_type for each in made.cells} == {"markdown"}
    return BeautifulSoup("".join(markdown2html(each.source) for each in made.cells), "html.parser")


def test_it_says_what_the_page_says():
    written = replace(WAITING, manual_score=1, rubric=(RubricPoint("The cause", "HIDDEN", 2, 1),))
    comments = {("", "why"): "See https://example.org and $a<b$."}
    shown = read(
        record("ann", SUMMED, written, comments=comments, late_penalty=0.5, note="It was renamed."),
        cell("```\nx = 1", answers="gradient"),
        cell("Since **a < b**", "markdown", answers="why"),
        cell("helper = 1"),
        cell("HIDDEN", own=False),
    )
    for text in (
        *("02_gradient: 0.5 / 5", "It was renamed.", "−0.5", "gradient: 0 / 3", "```\nx = 1"),
        *(SUMMED.message, "Since a < b", "◐ The cause: 1 / 2", "$a<b$", "helper = 1"),
    ):
        assert text in shown.text
    assert shown.select("a[href='https://example.org']") and "HIDDEN" not in str(shown)


@pytest.mark.parametrize("text", MARKUP)
def test_names_notes_messages_and_code_stay_text(text):
    mark = replace(SUMMED, exercise=text, label=text, message=text)
    hostile = record(text, mark, name=text, note=text, comments={("", text): text})
    shown = read(hostile, cell(text), cell(text, "markdown"))
    assert f"Feedback for {text}" in shown.text
    assert not shown.select("script, style, link, iframe, svg, img, [background]")
