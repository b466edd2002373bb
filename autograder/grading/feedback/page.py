"""A student's feedback as a web page that needs no other file."""

import hashlib
from importlib.metadata import version

from autograder.class_folder import ClassFolder
from autograder.grading.feedback.content import StudentFeedback, read_feedback
from autograder.grading.feedback.highlighting import highlighted
from autograder.grading.feedback.templating import TEMPLATES
from autograder.grading.model import Record

_VERSION = version("multiclass-course")


def page_stamp(record: Record) -> str:
    """A digest of what a page is made from. It heads the page, and tells whether it is current."""
    return hashlib.sha256(ascii((_VERSION, record)).encode()).hexdigest()


def feedback_page(folder: ClassFolder, record: Record) -> str:
    return render_page(read_feedback(folder, record))


def page_to_send(folder: ClassFolder, record: Record) -> str:
    """The page without its stamp, so that a regrade alone doesn't make it look new."""
    return render_page(read_feedback(folder, record), stamped=False)


def render_page(feedback: StudentFeedback, stamped: bool = True) -> str:
    stamp = page_stamp(feedback.record) if stamped else ""
    page = TEMPLATES.get_template("page.html")
    return page.render(feedback=feedback, stamp=stamp, highlighted=highlighted)
