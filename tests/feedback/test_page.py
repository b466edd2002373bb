import random
from dataclasses import replace

import pytest
from bs4 import BeautifulSoup

from autograder.grading.feedback.content import HOLDS, gather_feedback
from autograder.grading.feedback.highlighting import highlighted
from autograder.grading.feedback.page import render_page
from autograder.grading.feedback.report import render_report
from autograder.grading.model import NOT_ATTEMPTED, NOT_GIVEN, Hold, Mark, Note, RubricPoint
from autograder.grading.sanitize.notebook import sanitize_notebook
from tests.feedback.making import MARKUP, RIGHT, SUMMED, WAITING, cell, notebook, record

CODE = "def gradient(X, P, Y):\n    return X.T @ (P - Y)"


def read(record, *cells):
    page = render_page(gather_feedback(record, {"": sanitize_notebook(notebook(*cells))["cells"]}))
    return BeautifulSoup(page, "html.parser").body


def test_each_exercise_has_its_work_points_mistake_and_comment():
    marks = SUMMED, replace(WAITING, manual_score=1.5)
    said = {"gradient": "*Nearly*.", "why": "Say why.", "a_removed_cell": "See me."}
    comments = {("", cell): comment for cell, comment in said.items()}
    page = read(
        record("ann", *marks, comments=comments, late_penalty=0.5, note="It was renamed."),
        cell(CODE, answers="gradient"),
        cell("Since **a < b**", "markdown", answers="why"),
        cell("helper = 1"),
    )
    gradient, why, others = page("section")
    for text in (CODE, "0 / 3", "Summed instead of averaging", SUMMED.message, "Nearly."):
        assert text in gradient.text
    assert why.strong.text == "a < b"
    assert "1.5 / 2" in why.text and "Say why." in why.text
    assert "helper = 1" in others.text
    assert page.select_one(".total").text == "1 / 5"
    for text in ("Late penalty−0.5", "It was renamed.", "See me."):
        assert text in page.text
    assert "Not final" not in page.text


def test_tests_outputs_and_the_instructors_cells_never_show():
    test = cell("check(gradient, secret='HIDDEN')")
    test["metadata"]["nbgrader"] = {"grade_id": "test_gradient", "grade": True, "solution": False}
    printed = [{"output_type": "stream", "name": "stdout", "text": "HIDDEN"}]
    cells = cell(CODE, answers="gradient", outputs=printed), test, cell("HIDDEN", own=False)
    page = read(record(), *cells)
    assert CODE in page.text
    assert "HIDDEN" not in str(page)


def test_a_total_that_waits_for_a_marker_says_so():
    assert "Not final yet" in read(record("ann", WAITING)).text


def test_a_marker_who_gives_full_credit_overrules_the_mistake():
    page = read(record("ann", replace(SUMMED, manual_score=3))).text
    assert "set by your marker" in page
    assert SUMMED.message not in page


def test_qualities_have_their_own_points_and_share_one_message():
    marks = [replace(SUMMED, cell=f"test_gradient_{name}") for name in ("values", "overflow")]
    page = read(record("ann", *marks, Mark("test_gradient_speed", "gradient", 1, auto_score=1)))
    assert "overflow: 0 / 3" in page.text and "Partly right" in page.text
    assert page.text.count(SUMMED.message) == 1


def test_not_graded_gives_the_cause_and_nothing_from_an_earlier_attempt():
    failed = record("ann", SUMMED, status="not_graded", note="The file is a PDF.")
    page = read(failed, cell(CODE, answers="gradient")).text
    assert "Not graded" in page and "The file is a PDF." in page
    assert "/ 3" not in page and CODE not in page


@pytest.mark.parametrize("text", MARKUP)
def test_names_notes_messages_and_code_stay_text_here_and_in_the_report(text):
    mark = replace(SUMMED, exercise=text, label=text, message=text)
    hostile = record(
        text, mark, name=text, note=text, status="repaired", comments={("", text): text}
    )
    report = BeautifulSoup(render_report([hostile]), "html.parser").body
    for page in (read(hostile, cell(text), cell(text, "markdown")), report):
        assert text in page.text
        assert not page.select("script, style, link, iframe, svg, img, [background]")


def test_a_note_for_the_instructor_stays_off_the_page():
    notes = Note("it holds a worked solution", "attention", False), Note("cell 3 was stopped")
    page = read(replace(record(), notes=notes)).text
    assert "Cell 3 was stopped." in page and "worked solution" not in page


@pytest.mark.parametrize("hold", Hold)
def test_every_hold_is_explained_to_the_student_in_their_own_words(hold):
    marks = {Hold.UNMARKED: WAITING, Hold.OUTDATED_MARK: replace(RIGHT, outdated=True)}
    marks[Hold.QUESTION_ADDED] = replace(WAITING, mistake=NOT_GIVEN)
    marks[Hold.SURROUNDINGS] = replace(WAITING, mistake="held:process")
    status = "not_graded" if hold == Hold.NOT_GRADED else "graded"
    page = read(record("ann", marks.get(hold, RIGHT), status=status, other_holds=(hold,))).text
    assert HOLDS[hold] in page and "course grade" not in page


@pytest.mark.parametrize("seed", range(5))
def test_coloured_code_keeps_its_text(seed):
    pieces = [*"\"'\\#<>&;(\n 1", '"""', "def ", "f", "amp", "</pre>"]
    source = f"x{''.join(random.Random(seed).choices(pieces, k=200))}x"
    assert BeautifulSoup(f"<pre>{highlighted(source)}</pre>", "html.parser").pre.text == source


def test_a_keyword_in_a_string_or_a_comment_is_not_one():
    code = BeautifulSoup(highlighted('def f():\n    """if\n# or"""  # not\n    1.5'), "html.parser")
    assert [(span["class"][0], span.text) for span in code("span")] == [
        ("keyword", "def"),
        ("function", "f"),
        ("literal", '"""if\n# or"""'),
        ("comment", "# not"),
        ("literal", "1.5"),
    ]


def test_a_message_is_prose_with_its_tables_apart():
    message = (
        "✗ gradient is not right yet: summed instead of averaging.\n\nDivide by\n`len(X)`.\n\n"
        "    yours     expected\n    7  14     1  2\n\nYou wrote:\n    for row in X:\n"
        "               ^\n        pass"
    )
    remark = read(record("ann", replace(SUMMED, message=message))).select_one(".remark")
    assert [p.text for p in remark("p")] == ["Divide by len(X).", "You wrote:"]
    assert remark.code.text == "len(X)"
    listings = ["yours\n7  14", "expected\n1  2", "for row in X:\n    pass"]
    assert [pre.text for pre in remark("pre")] == listings
    assert remark.mark.text == "X"


def test_a_comments_links_work_and_its_maths_is_set():
    comment = (
        "See [this](https://example.org/a), https://example.org/b_c and helpers.py. It costs $20, "
        "not $0: $\\frac{a}{b} < 1$ $\\left(\\frac{$ [x](data:text/html,x) $\\href{/remote}{y}$"
    )
    remark = read(record(comments={("", "gradient"): comment})).select_one(".remark")
    addresses = [tag["href"] for tag in remark.select("[href]")]
    assert addresses == ["https://example.org/a", "https://example.org/b_c"]
    assert remark.math.text == "ab<1" and remark.math.mfrac
    assert "It costs $20, not $0" in remark.text and "$\\left(\\frac{$" in remark.text


def test_a_missed_points_wording_is_kept_from_the_student():
    rubric = [("", "names the baseline", 1), ("", "HIDDEN", 0), ("The cure", "HIDDEN", 0)]
    points = tuple(RubricPoint(title, text, 1, earned) for title, text, earned in rubric)
    page = read(record("ann", replace(WAITING, manual_score=1, rubric=points)))
    lines = ["✓Names the baseline1 / 1", "✗Point 20 / 1", "✗The cure0 / 1"]
    assert [line.text for line in page.select(".rubric")] == lines
    assert "HIDDEN" not in str(page)


def test_an_optional_exercise_has_a_result_but_no_points():
    skipped = Mark("test_a", "a", 0, auto_score=0, mistake=NOT_ATTEMPTED)
    marks = skipped, Mark("test_b", "b", 0, auto_score=0), replace(SUMMED, max_score=0)
    page = read(record("ann", *marks))
    results = ["Optional: not attempted", "Optional: right", "Optional: not right yet"]
    assert [cell.text for cell in page.select("td.outcome")] == results
    assert "No marks" not in page.text and SUMMED.message in page.text


def test_two_notebooks_may_use_the_same_names():
    marks = replace(RIGHT, notebook="one"), replace(SUMMED, notebook="two")
    both = record("ann", *marks, comments={("two", "gradient"): "Average."})
    work = {name: [cell(f"{name} = 1", answers="gradient")] for name in ("one", "two")}
    one, two = BeautifulSoup(render_page(gather_feedback(both, work)), "html.parser")("section")
    assert one.h2.text == "one: gradient3 / 3" and two.h2.text == "two: gradient0 / 3"
    assert "one = 1" in one.text and "two = 1" in two.text
    assert "Average." in two.text and "Average." not in one.text
