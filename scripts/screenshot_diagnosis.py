"""Make docs/diagnosis.png, by typing a wrong gradient into a real JupyterLab.

python -m scripts.screenshot_diagnosis
"""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from tests.browser.learner import answer, cell, course_started, open_lesson, run

PICTURE = Path(__file__).parents[1] / "docs" / "diagnosis.png"

with sync_playwright() as playwright, TemporaryDirectory() as folder:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 1200, "height": 1500}, device_scale_factor=2)
    with course_started(page, folder):
        open_lesson(page, "02_gradient")
        run(page, "import lib")
        answer(page, "gradient", "return X.T @ (P - Y)")
        run(page, "check(gradient)").get_by_text("times too big").wait_for()
        cells = cell(page, "def gradient("), cell(page, "check(gradient)")
        top, bottom = (shown.bounding_box() for shown in cells)
        height = bottom["y"] + bottom["height"] - top["y"] - 2  # short of the next cell's frame
        page.screenshot(path=PICTURE, clip=top | {"height": height})
