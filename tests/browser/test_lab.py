import re

from playwright.sync_api import expect

from tests.browser.learner import (
    NOTEBOOK,
    answer,
    cell,
    course_started,
    menu,
    open_lesson,
    run,
    save,
    wait_for_lesson,
    wait_until_idle,
)
from tests.grading import making

expect.set_options(timeout=90_000)


def test_a_learners_evening(page, tmp_path, capfd):
    begun = making.untouched("05_confusion_matrix")
    making.find(begun, "precision_per_class")["execution_count"] = 1
    making.save(begun, tmp_path / "my-work/05_confusion_matrix.ipynb")
    with course_started(page, tmp_path, opens="05_confusion_matrix"):
        assert "Nbgrader" not in page.locator("#jp-MainMenu").inner_text()
        _resume_and_write_about_dollars(page)
        open_lesson(page, "02_gradient")
        _fix_a_mistake_and_play(page)
        _close_and_come_back(page)
        _wake_up_in_place(page)
        _start_again(page, tmp_path / "my-work")
    assert not re.search("not trusted|eavesdropping", "".join(capfd.readouterr()))


def _resume_and_write_about_dollars(page):
    expect(page.locator(".jp-CodeCell", has_text="def precision_per_class")).to_be_in_viewport()
    written = page.locator(f"{NOTEBOOK} .jp-MarkdownCell", has_text="YOUR ANSWER HERE")
    written.scroll_into_view_if_needed()
    written.get_by_text("YOUR ANSWER HERE").last.dblclick()
    expect(written.locator(".cm-content")).to_be_focused()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type("A box costs $20 and an email $0 or so.")
    page.keyboard.press("Control+Enter")
    shown = page.locator(f"{NOTEBOOK} .jp-Cell.jp-mod-active .jp-RenderedMarkdown")
    expect(shown).to_have_text("A box costs $20 and an email $0 or so.")
    expect(page.locator(f"{NOTEBOOK} mjx-container").first).to_be_attached()
    expect(shown.locator("mjx-container")).to_have_count(0)


def _fix_a_mistake_and_play(page):
    answer(page, "descend", "return W - learning_rate * slopes")
    answer(page, "gradient", "return X.T @ (P - Y)")
    menu(page, "Run", "Run All Cells")
    verdict = cell(page, "check(gradient)").locator(".jp-OutputArea")
    expect(verdict).to_contain_text("times too big")
    expect(verdict).not_to_contain_text("Traceback")

    answer(page, "gradient", "return X.T @ (P - Y) / len(X)")
    expect(run(page, "check(gradient)")).to_contain_text("is right")
    _choose_with_the_keyboard(page)

    widget = run(page, "play_with_one_step")
    widget.locator(".noUi-handle").first.wait_for()
    wait_until_idle(page)
    widget.locator(".noUi-handle").first.press("ArrowRight")
    picture = widget.locator("img:visible")
    expect(picture).to_have_attribute("alt", re.compile("^One step takes"))
    expect(widget.get_by_text("This is a saved picture")).to_be_hidden()
    assert page.locator(".jp-Notification-Toast-default, .jp-Dialog").count() == 0


def _close_and_come_back(page):
    played = cell(page, "play_with_one_step").locator("img:visible").get_attribute("src")
    save(page)
    menu(page, "File", "Close and Shut Down Notebook…")
    page.locator(".jp-Dialog .jp-mod-accept").click()
    page.locator(".lm-TabBar-tab", has_text="02_gradient").wait_for(state="detached")
    open_lesson(page, "02_gradient")
    expect(page.locator(".jp-CodeCell", has_text="play_with_one_step")).to_be_in_viewport()
    widget = cell(page, "play_with_one_step")
    expect(widget.locator("img:visible")).to_have_attribute("src", played)
    expect(widget.get_by_text("This is a saved picture")).to_be_visible()
    expect(widget.get_by_text("Error displaying widget")).to_be_hidden()
    _choose_with_the_keyboard(page)


def _wake_up_in_place(page):
    verdict = run(page, "check(gradient)")
    expect(verdict).to_contain_text("Run All Cells")
    expect(verdict).not_to_contain_text("Traceback")
    menu(page, "Run", "Run All Cells")
    expect(verdict).to_contain_text("is right")
    wait_until_idle(page)
    expect(verdict).to_be_in_viewport()


def _start_again(page, folder):
    answer(page, "descend", "return 'typed, and never saved'")
    _in_terminal(page, "course fresh 2")
    assert "never saved" in (folder / "earlier" / "02_gradient-1.ipynb").read_text("utf-8")
    wait_for_lesson(page, "02_gradient")
    expect(cell(page, "def gradient(")).to_contain_text("NotImplementedError")
    expect(run(page, "check(gradient)")).to_contain_text("doesn't know `check` yet")


def _choose_with_the_keyboard(page):
    guess = cell(page, "What will that nudge do")
    guess.get_by_label("Raise it").click()
    page.keyboard.press("ArrowDown")
    expect(guess.get_by_label("Lower it")).to_be_checked()
    expect(guess).to_contain_text("Hold that thought")


def _in_terminal(page, command):
    """Run a command in JupyterLab's terminal, and wait for it to succeed."""
    menu(page, "File", "New")
    page.locator(".lm-Menu-itemLabel").get_by_text("Terminal", exact=True).click()
    page.locator(".xterm-screen").click()
    page.keyboard.type(f"{command} && exit\n")
    page.locator(".xterm-screen").wait_for(state="detached")
