"""Make docs/report.png and docs/feedback.png from the synthetic class of `course demo`.

python -m scripts.screenshot_feedback
"""

import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from autograder.class_folder import ClassFolder
from autograder.demo.answers import CONFUSION
from autograder.grading.feedback.exercises import by_exercise
from autograder.grading.gradebook.records import read_records

DOCS = Path(__file__).parents[1] / "docs"

with sync_playwright() as playwright, TemporaryDirectory() as scratch:
    subprocess.run(["course", "demo", scratch], check=True, stdout=subprocess.DEVNULL)
    folder = ClassFolder(Path(scratch, "my-class"))
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))

    page = browser.new_page(viewport={"width": 1100, "height": 700})
    page.goto((folder.root / "report.html").as_uri())
    page.add_style_tag(content="section { padding: 1rem; border: none; }")
    # The demo's synthetic students share a few answers, which makes this list very long.
    page.locator("h3:text('Identical work'), h3:text('Identical work') ~ *").evaluate_all(
        "parts => parts.forEach((part) => part.remove())"
    )
    page.locator("section").last.screenshot(path=DOCS / "report.png")

    # A student with one mistake in code and one missed point, so that the page shows both.
    student = next(
        record.student.id
        for record in read_records(folder, CONFUSION)
        if record.final
        and not record.notes
        and sorted(e.outcome for e in by_exercise(record.marks))
        == ["partly", "right", "right", "wrong"]
    )
    page = browser.new_page(viewport={"width": 720, "height": 700})
    page.goto(folder.feedback(student, CONFUSION).as_uri())
    # The two right answers would only lengthen the picture.
    page.add_style_tag(content="section.right { display: none; } body { padding: 1rem; }")
    page.screenshot(path=DOCS / "feedback.png", full_page=True)
