from playwright.sync_api import expect

from tests.browser.learner import answer, cell, course_started, menu, open_lesson, run

expect.set_options(timeout=90_000)


def test_a_learner_is_told_their_mistake_fixes_it_and_plays(page, tmp_path):
    with course_started(page, tmp_path):
        assert "Nbgrader" not in page.locator("#jp-MainMenu").inner_text()
        open_lesson(page, "02_gradient")
        answer(page, "descend", "return W - learning_rate * slopes")
        answer(page, "gradient", "return X.T @ (P - Y)")
        menu(page, "Run", "Run All Cells")
        verdict = cell(page, "check(gradient)").locator(".jp-OutputArea")
        expect(verdict).to_contain_text("times too big")
        expect(verdict).not_to_contain_text("Traceback")

        answer(page, "gradient", "return X.T @ (P - Y) / len(X)")
        expect(run(page, "check(gradient)")).to_contain_text("is right")

        widget = run(page, "play_with_one_step")
        before = widget.locator("img").get_attribute("src")
        widget.locator(".noUi-handle").first.press("ArrowRight")
        expect(widget.locator("img")).not_to_have_attribute("src", before)
        assert page.locator(".jp-Notification-Toast-default, .jp-Dialog").count() == 0
