from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.lms.canvas import CANVAS
from autograder.lms.model import Origin
from autograder.lms.moodle import MOODLE
from tests.export.importers import canvas_addressee, moodle_addressee

PIECES = ["7", "12", "_", " ", "/", ".", "anon", "LATE", "é", "_9_assignsubmission_file"]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=4).map("".join))
def test_no_name_can_send_feedback_to_someone_else(name):
    canvas = CANVAS.feedback_name(Origin(name, "canvas:4021", serial=88213))
    assert canvas_addressee(canvas) == ("4021", "88213")
    assert moodle_addressee(MOODLE.feedback_name(Origin(name, "moodle:771"))) == "771"


def test_anonymous_work_goes_back_anonymously():
    name = CANVAS.feedback_name(Origin("", "canvas:anon_aB3xZ", late=True, serial=88213))
    assert canvas_addressee(name) == ("aB3xZ", "88213")
