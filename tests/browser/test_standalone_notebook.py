"""A standalone notebook in JupyterLab."""

import json

from nbformat.v4 import new_code_cell
from playwright.sync_api import expect

from autograder.handout.standalone import with_tools
from tests.browser.learner import NOTEBOOK, answer, cell, course_started, menu, open_lesson
from tests.grading import making

MENU = """from lib import play, style
choice = play.menu("department", "home", ["home", "garden", "apparel"])
play.play(lambda name: style.figure(name)[0], "A picture.", name=choice)"""
expect.set_options(timeout=90_000)


def test_a_menu_keeps_its_keys_and_a_download_holds_what_is_on_screen(page, tmp_path):
    notebook = making.untouched("05_confusion_matrix")
    notebook["cells"] = [new_code_cell(MENU), new_code_cell("def work():\n    pass")]
    making.save(with_tools(notebook, {}), tmp_path / "my-work/alone.ipynb")
    with course_started(page, tmp_path):
        open_lesson(page, "alone")
        menu(page, "Run", "Run All Cells")
        widget = cell(page, "play.menu")
        widget.locator("select").focus()
        for key, chosen in ("ArrowDown", "garden"), ("a", "apparel"):
            page.keyboard.press(key)
            expect(widget.locator("img:visible")).to_have_attribute("alt", f"{chosen}. A picture.")
        expect(page.locator(f"{NOTEBOOK} .jp-Cell")).to_have_count(3)

        for choose in _click, _press_enter:
            answer(page, "work", f"return '{choose.__name__}'")
            page.get_by_role("menuitem", name="File", exact=True).click()
            with page.expect_download() as download:
                choose(page.locator(".lm-Menu-itemLabel").get_by_text("Download", exact=True))
            assert choose.__name__ in str(json.loads(download.value.path().read_bytes())["cells"])


def _click(item):
    item.click()


def _press_enter(item):
    item.hover()
    item.page.keyboard.press("Enter")
