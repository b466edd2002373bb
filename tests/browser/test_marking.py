"""Two tabs and a sheet meet in Formgrader, and nothing that a marker entered is lost."""

import base64
import io
import re
from datetime import timedelta

from PIL import Image
from playwright.sync_api import expect

from autograder.grading.model import Hold
from tests.browser.serving import course_server, keep_to_loopback
from tests.classroom.conftest import instructor  # noqa: F401
from tests.classroom.making import DUE, LESSON, POINT_A_DAY, RIGHT
from tests.grading.making import find, save
from tests.marking.making import ANSWERS, fill, set_rubric

CAUSE, PROOF, LIMIT = ("Cause", "names it", 1), ("Proof", "gives one", 1), ("Limit", "sees it", 1)
expect.set_options(timeout=60_000)


def wide_answer(teacher):
    notebook = teacher.answered(RIGHT, f"![](attachment:a.png) https://example.org/{'a' * 200}")
    Image.new("RGB", (2400, 300), "teal").save(picture := io.BytesIO(), "png")
    content = base64.b64encode(picture.getvalue()).decode()
    find(notebook, "why")["attachments"] = {"a.png": {"image/png": content}}
    return notebook


class Tab:
    def __init__(self, page, addresses):
        self.page, self.addresses = page, addresses
        self.score, self.comment = page.locator("#why"), page.locator("#why-comment")
        self.notice, self.standing = page.get_by_role("alert"), page.locator("#standing")

    def open(self, student):
        self.page.goto(self.addresses[student])
        expect(self.score).to_be_focused()

    def saving(self):
        return self.page.expect_response(lambda reply: reply.request.method == "PUT")

    def tick(self, title):
        with self.saving():
            self.page.get_by_label(title).check()

    def type(self, box, text):
        with self.saving():
            box.clear()
            box.press_sequentially(text)
            box.blur()

    def press(self, label):
        self.page.get_by_role("button", name=label).click()

    def ticked(self):
        return self.page.locator(".marking-guide label:has(:checked) strong").all_inner_texts()


def earned(teacher, student):
    return {p.title: p.earned for p in teacher.record(student).marks[1].rubric if p.earned}


def equal_totals_conflict(teacher, a, b):
    a.open("annika")
    b.open("annika")
    a.tick("Cause")
    b.tick("Proof")
    b.page.get_by_role("link", name="Next").click()
    expect(b.notice).to_contain_text("Cause")
    expect(b.notice).to_be_in_viewport()
    assert earned(teacher, "annika") == {"Cause": 1}

    b.press("Keep theirs")
    assert b.ticked() == ["Cause"]
    expect(b.standing).to_contain_text("4 / 6")
    b.tick("Limit")
    assert earned(teacher, "annika") == {"Cause": 1, "Limit": 1}


def a_sheet_conflicts_too(teacher, a, sheet):
    a.open("bertrand")
    fill(sheet, annika=[1, 1, 0], bertrand=[0, 1, 0])
    assert "another mark" in teacher.run("marks", sheet, succeeds=False)
    assert earned(teacher, "annika") == {"Cause": 1, "Limit": 1}
    a.tick("Cause")
    expect(a.notice).to_contain_text("Proof")
    assert earned(teacher, "bertrand") == {"Proof": 1}
    with a.saving():
        a.press("Use mine")
    assert earned(teacher, "bertrand") == {"Cause": 1}


def nothing_typed_is_lost(teacher, a):
    a.open("dmitri")
    for text in "15", "one":
        a.type(a.score, text)
        expect(a.notice).to_contain_text("not saved")
        assert teacher.record("dmitri").marks[1].score is None
    a.type(a.score, "1,5")
    expect(a.standing).to_contain_text("4.5 / 6")

    a.page.route("**/api/comment/*", lambda route: route.abort(), times=1)
    a.comment.fill("Good.")
    a.comment.blur()
    with a.saving():
        a.press("Try again")
    expect(a.notice).to_have_count(0)

    a.comment.press_sequentially(" Why?")
    with a.page.expect_event("dialog") as prompt, a.saving():
        a.page.once("dialog", lambda dialog: dialog.dismiss())
        a.page.evaluate("setTimeout(() => location.reload())")
    assert prompt.value.type == "beforeunload"

    a.score.fill("2")
    a.page.get_by_role("link", name="Next").click()
    a.page.wait_for_url(lambda address: a.addresses["dmitri"] not in address)
    with a.page.expect_response("**/api/grades?*") as reply:
        a.page.go_back()
    assert reply.value.headers["cache-control"] == "no-store"  # Playwright turns the cache off
    expect(a.score).to_have_value("2")
    expect(a.comment).to_have_value(re.compile("Why"))


def marks_follow_an_edited_rubric(teacher, a, b):
    b.open("annika")
    set_rubric(teacher, ("Bound", "sees it", 2), PROOF, CAUSE)
    teacher.grade()
    b.tick("Proof")
    expect(b.notice).to_contain_text("the rubric has changed")
    a.open("annika")
    assert a.ticked() == ["Bound", "Cause"]
    expect(a.standing).to_contain_text("6 / 7, final")
    assert teacher.record("dmitri").holds == (Hold.OUTDATED_MARK,)  # typed, so of unknown points

    set_rubric(teacher, ("Bound", "sees it", 2), ("Style", "reads well", 1), CAUSE)
    teacher.grade()
    a.open("annika")
    expect(a.standing).to_contain_text("so far")
    expect(a.page.locator(".changed")).to_contain_text("Style")
    a.press("Resolve")
    expect(a.standing).to_contain_text("6 / 7, final")
    assert earned(teacher, "annika") == {"Bound": 2, "Cause": 1}


def a_wide_answer_keeps_to_its_side(a):
    a.open("wide")
    answer = a.page.locator(".with-guide > :first-child")
    expect(answer.locator("img")).to_be_visible()
    assert answer.evaluate("part => part.scrollWidth <= part.clientWidth")
    left, guide = answer.bounding_box(), a.page.locator(".marking-guide").bounding_box()
    assert left["x"] + left["width"] <= guide["x"] <= 1280 - guide["width"]


def autograde_keeps_the_true_total(page, address):
    for student, total in ("late", "1 / 7"), ("broken", "– / 7"):
        page.goto(f"{address}/manage_submissions/{LESSON}")
        row = page.get_by_role("row").filter(has_text=student)
        expect(row.locator(".score")).to_have_text(total)
        with page.expect_response(f"**/api/submission/{LESSON}/{student}"):
            row.locator(".autograde a").click()
        expect(page.locator("tr", has_text=student).locator(".score")).to_have_text(total)


def test_nothing_that_a_marker_entered_is_lost(page, instructor, tmp_path):  # noqa: F811
    instructor.configure(POINT_A_DAY)
    instructor.set_due_date()
    set_rubric(instructor, CAUSE, PROOF, LIMIT)
    for student in "annika", "bertrand", "dmitri":
        instructor.hand_in(student, instructor.answered(RIGHT, ANSWERS[student]), DUE)
    instructor.hand_in("wide", wide_answer(instructor), DUE)
    instructor.hand_in("late", time=DUE + timedelta(days=2))
    save(b"{", instructor.folder.submitted / "broken" / LESSON / f"{LESSON}.ipynb")
    instructor.grade()
    instructor.run("sheets", "--lesson", LESSON, "-o", tmp_path)

    with course_server(page, "mark", "--class-dir", instructor.root, cwd=tmp_path) as server:
        page.get_by_text(LESSON).first.wait_for()
        address = f"{server}/formgrader"
        listed = page.request.get(f"{address}/api/submitted_notebooks/{LESSON}/{LESSON}").json()
        addresses = {row["student"]: f"{address}/submissions/{row['id']}/" for row in listed}
        other = page.context.browser.new_page(storage_state=page.context.storage_state())
        a, b = Tab(page, addresses), Tab(keep_to_loopback(other), addresses)
        equal_totals_conflict(instructor, a, b)
        a_sheet_conflicts_too(instructor, a, tmp_path / f"{LESSON}.xlsx")
        nothing_typed_is_lost(instructor, a)
        marks_follow_an_edited_rubric(instructor, a, b)
        a_wide_answer_keeps_to_its_side(a)
        autograde_keeps_the_true_total(page, address)
