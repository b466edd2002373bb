"""One submission's way from its file to its outcome."""

from dataclasses import dataclass

from autograder.class_folder import ClassFolder
from autograder.errors import CourseError
from autograder.grading.gradebook.autograded import write_autograded
from autograder.grading.intake.reading import Unreadable, read_notebook
from autograder.grading.mark_notebook import Marked, mark_notebook
from autograder.grading.marked_cells import ungraded_cells
from autograder.grading.model import Note, Outcome, Status, Submission
from autograder.grading.repair.assignment import Assignment
from autograder.grading.run.allowance import NeedsMoreTime, OutOfTime
from autograder.grading.run.files_beside import side_files
from autograder.grading.run.launchers import Launcher


@dataclass(frozen=True)
class Grader:
    folder: ClassFolder
    assignments: dict[tuple[str, str], Assignment]  # by lesson and notebook
    launcher: Launcher

    def grade(self, submission: Submission, patient: bool = True) -> Outcome:
        """Unless `patient`, raise NeedsMoreTime in place of waiting for slow or endless code."""
        assignment, try_again = self.assignments[submission.lesson, submission.notebook], False
        notes = [Note(text, "repair") for text in submission.repairs]
        status: Status = "not_graded"
        try:
            marked = self._mark(submission, assignment, patient)
        except (NeedsMoreTime, CourseError):
            raise
        except (Unreadable, OutOfTime) as cause:
            marked = _ungraded(str(cause), assignment)
        except Exception as error:  # one submission never stops the rest; the next run tries again
            marked, try_again = _ungraded(f"the grader failed: {error!r}"[:300], assignment), True
        else:
            repaired = any(note.kind == "repair" for note in (*notes, *marked.notes))
            status = "repaired" if repaired else "graded"
        write_autograded(self.folder, submission, marked.cells)
        notes += [*marked.notes, *map(Note, submission.remarks)]
        return Outcome(submission, status, tuple(notes), marked.marks, try_again, marked.answers)

    def _mark(self, submission: Submission, assignment: Assignment, patient: bool) -> Marked:
        if submission.problem or submission.path is None:
            raise Unreadable(submission.problem)
        notebook, files = read_notebook(submission.path), side_files(submission.path.parent)
        return mark_notebook(notebook, assignment, files, self.launcher, patient)


def _ungraded(cause: str, assignment: Assignment) -> Marked:
    return Marked(ungraded_cells(cause, assignment), (), (Note(cause),))
