"""What a learner does in JupyterLab."""

from contextlib import contextmanager

from playwright.sync_api import expect

from tests.browser.serving import course_server

NOTEBOOK = ".jp-NotebookPanel >> nth=-1 >>"  # the one opened last


@contextmanager
def course_started(page, cwd, *words, opens="01_one_hot"):
    with course_server(page, "start", *words, cwd=cwd):
        wait_for_lesson(page, opens)
        yield


def open_lesson(page, lesson):
    page.locator(".jp-DirListing-item", has_text=lesson).dblclick()
    wait_for_lesson(page, lesson)


def cell(page, text):
    """The first code cell with this text in it, scrolled into view."""
    found = page.locator(f"{NOTEBOOK} .jp-CodeCell").filter(
        has=page.locator(".jp-InputArea", has_text=text)
    )
    found.first.evaluate("cell => cell.scrollIntoView({block: 'center'})")
    return found.first


def answer(page, name, last_line):
    """Type over the last line of an answer, and run it."""
    cell(page, f"def {name}(").locator(".cm-line").last.click()
    for key in ("End", "Shift+Home"):
        page.keyboard.press(key)
    page.keyboard.type(last_line)
    page.keyboard.press("Shift+Enter")


def run(page, text):
    """Run a cell; return its outputs."""
    found = cell(page, text)
    found.locator(".cm-line").first.click()
    page.keyboard.press("Shift+Enter")
    return found.locator(".jp-OutputArea")


def menu(page, title, item):
    page.get_by_role("menuitem", name=title, exact=True).click()
    page.locator(".lm-Menu-itemLabel").get_by_text(item, exact=True).click()


def wait_until_idle(page):
    expect(page.locator(f"{NOTEBOOK} .jp-InputPrompt", has_text="*")).to_have_count(0)
    page.locator("#jp-main-statusbar", has_text="| Idle").wait_for()


def save(page):
    with page.expect_response(
        lambda response: response.request.method == "POST" and "checkpoints" in response.url
    ):
        menu(page, "File", "Save Notebook")


def wait_for_lesson(page, lesson):
    page.locator(".lm-TabBar-tab.jp-mod-current", has_text=lesson).wait_for()
    # A cell that is run before its kernel has connected is silently skipped.
    page.locator(f"{NOTEBOOK} .jp-Toolbar-kernelName", has_text="Python 3").wait_for()
    wait_until_idle(page)
