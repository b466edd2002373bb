"""What students and instructors read fits a phone's screen."""

from dataclasses import replace

import pytest

from autograder import check
from autograder.grading.feedback.content import gather_feedback
from autograder.grading.feedback.page import render_page
from autograder.grading.feedback.report import render_report
from tests.feedback.making import SUMMED, WAITING, cell, record

# A student's code scrolls, since wrapping would hide its indentation.
TOO_WIDE = """() => [...document.querySelectorAll("html, body *:not(section > .code)")]
    .filter((each) => each.clientWidth && each.scrollWidth > each.clientWidth + 1)
    .map((each) => each.outerHTML.slice(0, 80))"""


def recall_per_class(counts):
    return counts.diagonal() / counts.sum(axis=0)


def test_nothing_is_cut_off_sideways(page):
    with pytest.raises(AssertionError) as failed:
        check(recall_per_class)
    mark = replace(SUMMED, exercise="a_rather_long_name_for_an_exercise", message=str(failed.value))
    comments = {("", "why"): f"https://example.org/{'a' * 80} and $\\frac{{a}}{{b}}$"}
    ann = record("ann", mark, WAITING, lesson="10_costs_and_calibration", comments=comments)
    work = {"": [cell(f"total = {' + '.join(['counts'] * 20)}", answers=mark.exercise)]}
    page.set_viewport_size({"width": 360, "height": 700})
    for html in render_page(gather_feedback(ann, work)), render_report([ann]):
        page.set_content(html)
        assert page.evaluate(TOO_WIDE) == []
