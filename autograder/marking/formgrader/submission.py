"""A submission's page, with its true total at the top and each rubric beside its answer."""

from nbgrader.api import SubmittedNotebook
from nbgrader.server_extensions.formgrader.handlers import SubmissionHandler

from autograder.grading.model import Record
from autograder.marking.formgrader.base import (
    Uncached,
    open_folder,
    questions_in,
    record_of,
    render,
)


class SubmissionPage(Uncached, SubmissionHandler):
    def get(self, submission_id: str) -> None:
        super().get(submission_id)  # which also checks who is asking
        if self.get_status() != 200:
            return
        folder = open_folder(self.settings)
        notebook = self.gradebook.find_submission_notebook_by_id(submission_id)
        questions, record = questions_in(folder, notebook), record_of(folder, notebook)
        # A browser adds what follows the end of a page to its body.
        self.write(
            render("submission.html", questions=questions, standing=standing(record, notebook))
        )


def standing(record: Record | None, notebook: SubmittedNotebook) -> str:
    """The total that is exported, and why it isn't final or differs from the scores on the page."""
    return render("standing.html", record=record, notebook=notebook.name) if record else ""
