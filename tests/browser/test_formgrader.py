"""Markers at work in Formgrader, in a class where one student tries every kind of markup."""

import json
import re
from zipfile import ZipFile

from playwright.sync_api import expect

from tests.browser.serving import course_server
from tests.classroom.making import course
from tests.feedback.making import MARKUP, PIXEL, outputs_holding, shown
from tests.grading.making import add, grade, rows, save, solved

LESSON, QUESTION = "05_confusion_matrix", "recall_or_precision"
ANSWER = "Recall, since missed < wasted."
TAG = "<img src=remote onerror=window.ran=1>"
NAME = f"Eve \"'>{TAG} {TAG}"
WORKSHEET = f"""Identifier,Full name,Email address,Status,Grade,Maximum Grade
Participant 771,Jane Doe,jane@example.org,Submitted,,100
Participant 772,"{NAME.replace('"', '""')}",eve@example.org,Submitted,,100
"""


def hostile_notebook():
    notebook = solved(
        LESSON,
        recall_per_class=f"def recall_per_class(counts):\n    raise ValueError({TAG!r})",
        **{QUESTION: "\n\n".join(MARKUP)},
    )
    notebook["metadata"] |= {"title": TAG, "widgets": {"x": TAG}}
    for text in MARKUP:
        add(notebook, text, cell_type="markdown")
        add(notebook, text, cell_type="raw")
        add(notebook, f"raise SystemError({text!r})")
        notebook["cells"][-1] |= {"outputs": outputs_holding(text), "metadata": {"tags": [TAG]}}
    bundles = [{"text/html": "".join(MARKUP)}, {"application/javascript": "window.ran=1"}]
    for bundle in [*bundles, {"image/png": PIXEL}]:
        add(notebook, f"display({bundle!r}, raw=True)")
        notebook["cells"][-1]["outputs"] = [shown(bundle)]
    return notebook


def download(path):
    with ZipFile(path, "w") as zipped:
        honest = solved(LESSON, **{QUESTION: ANSWER})
        zipped.writestr(f"Jane Doe_771_assignsubmission_file_/{LESSON}.ipynb", json.dumps(honest))
        eve = f"{NAME}_772_assignsubmission_file_"
        zipped.writestr(f"{eve}/{TAG}.ipynb", json.dumps(hostile_notebook()))
        zipped.writestr(f"{TAG}_773_assignsubmission_file_/{TAG}.ipynb", TAG)
    return path


def visit(page, address):
    """Open a page, and see that nothing of a student's ran or was fetched."""
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    assert page.goto(address, wait_until="networkidle").ok
    assert page.evaluate("window.ran") is None, address
    assert [url for url in asked if url.endswith("remote")] == []
    assert page.locator("[onerror], [onload], iframe, a[href^='javascript:w']").count() == 0
    return page.locator("body").inner_text()


def mark(page, field, value, saved_at):
    with page.expect_response(lambda r: r.request.method == "PUT" and saved_at in r.url) as reply:
        page.locator(field).fill(value)
        page.locator(field).blur()
    assert reply.value.ok


def test_a_mark_reaches_the_export_and_feedback_and_no_markup_runs(page, classroom, tmp_path):
    grades = grade(classroom, download(tmp_path / "download.zip"))
    (jane,) = (student for student, row in grades.items() if row["name"] == "Jane Doe")
    (eve,) = (student for student, row in grades.items() if row["name"].startswith("Eve"))
    assert grades[jane]["unmarked"] == "yes"

    with course_server(page, "mark", "--class-dir", classroom, cwd=tmp_path) as address:
        page.get_by_text(LESSON).first.wait_for()
        formgrader = f"{address}/formgrader"
        listed = page.request.get(f"{formgrader}/api/submitted_notebooks/{LESSON}/{LESSON}").json()
        submission = {row["student"]: f"{formgrader}/submissions/{row['id']}/" for row in listed}
        for listing in (
            f"gradebook/{LESSON}/{LESSON}",
            f"manage_submissions/{LESSON}",
            "manage_students",
            f"manage_students/{eve}/{LESSON}",
        ):
            visit(page, f"{formgrader}/{listing}")
        assert MARKUP[0] in visit(page, submission[eve])
        assert page.locator(f"img[src$='{PIXEL}']").count() > 0

        assert ANSWER in visit(page, submission[jane])
        expect(page.locator("#test_confusion_counts")).not_to_have_attribute("placeholder", "")
        guide = page.locator(".marking-guide")
        for part in page.get_by_text(ANSWER), guide.get_by_text("The gift box", exact=True):
            expect(part).to_be_in_viewport()
        expect(guide).to_contain_text("For the email, recall matters more")
        guide.get_by_label("The email").first.check()
        guide.get_by_label("The boosts").check()  # before the last save has been answered
        expect(page.locator("#standing")).to_contain_text("9 / 10, final", timeout=60_000)
        mark(page, f"#{QUESTION}-comment", f"Say what a miss costs. {TAG}", "/api/comment/")

        (broken,) = (row for row in listed if row["score"] is None)
        assert "This is not a zero" in visit(page, submission[broken["student"]])
        for box in page.locator(".score").all():
            mark(page, f"#{box.get_attribute('id')}", "1", "/api/grade/")
        expect(page.locator("#standing")).to_contain_text("4 / 10, final")

    roster, filled = tmp_path / "roster.csv", tmp_path / "filled.csv"
    roster.write_text(WORKSHEET, encoding="utf-8")
    course("export", roster, "--lesson", LESSON, "--class-dir", classroom, "-o", filled)
    total, most = float(grades[jane]["auto_score"]) + 2, float(grades[jane]["max_score"])
    assert [float(row["Grade"]) for row in rows(filled)] == [round(100 * total / most, 2)]

    # Formgrader also writes a student's id, which is a folder's name, into its page raw.
    save(solved(LESSON), tmp_path / "more" / NAME.replace("Eve", "Max") / "work.ipynb")
    grades = grade(classroom, tmp_path / "more")
    assert not set("".join(grades)) & set('<>"')
    assert float(grades[jane]["total"]) == total
    pages = {
        path.parents[1].name: visit(page, path.as_uri())
        for path in classroom.glob("feedback/*/*/*.html")
    }
    assert f"Say what a miss costs. {TAG}" in pages[jane] and ANSWER in pages[jane]
    assert MARKUP[0] in pages[eve]
    assert re.findall(r"([✓✗])\s+The ", pages[jane]) == ["✓", "✗", "✓"]
    visit(page, (classroom / "report.html").as_uri())
