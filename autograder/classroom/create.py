"""Make a class folder, or add lessons to one. What is already there is kept."""

import nbformat

from autograder.authoring.source import read_source, without_spoilers
from autograder.class_folder import ClassFolder
from autograder.files import write_whole
from autograder.grading.gradebook.connect import (
    create_gradebook,
    load_config,
    open_gradebook,
    read_config,
)
from autograder.grading.gradebook.releases import released_digests
from autograder.lessons import solutions_folder

NBGRADER_SETTINGS = """\
from pathlib import Path

c = get_config()  # noqa: F821
c.CourseDirectory.root = str(Path(__file__).resolve().parent)
c.CourseDirectory.course_id = "multiclass"

# For nbgrader's exchange, name a folder that students can reach.
# c.Exchange.root = "/srv/nbgrader/exchange"

# Late work is only flagged, unless you choose a penalty. `course due` sets it, and the time zone.

# The share of its points that a question gives to those whose copy is older than it.
# c.AddedQuestions.credit = {"05_confusion_matrix": 1}

# What one cell or one call of an answer may use, in the whole class and in single assignments.
# c.GradingLimits.seconds = 60
# c.GradingLimits.memory_mb = 1024
# c.GradingLimits.assignments = {"08_capstone": {"seconds": 300}}
"""
OUR_SETTINGS = """
# nbgrader's commands and Formgrader's buttons repair, confine and judge as `course grade` does.
c.Autograde.exporter_class = "autograder.classroom.plugins.GradingExporter"
c.GenerateFeedback.exporter_class = "autograder.classroom.plugins.FeedbackExporter"
c.GenerateAssignment.exporter_class = "autograder.classroom.plugins.ReleaseExporter"
"""


def create_class(folder: ClassFolder) -> None:
    """Make the folder a class, without adding lessons. It may be an nbgrader course already."""
    settings = NBGRADER_SETTINGS.encode()
    if folder.config_file.exists():
        read_config(folder)  # so that a course we can't use is left as it is
        settings = folder.config_file.read_bytes()
    if not folder.is_class():
        write_whole(folder.config_file, settings + OUR_SETTINGS.encode())
    folder.submitted.mkdir(exist_ok=True)
    create_gradebook(load_config(folder))


def new_lessons(folder: ClassFolder) -> list[str]:
    """The course's lessons that this class has never had, so not those that it dropped."""
    with open_gradebook(folder) as book:
        had = {*released_digests(book), *folder.lessons()}
    return sorted(path.stem for path in solutions_folder().glob("*.py") if path.stem not in had)


def add_lessons(folder: ClassFolder, lessons: list[str]) -> list[str]:
    """Return those that weren't there."""
    sources = {
        lesson: without_spoilers(read_source(solutions_folder() / f"{lesson}.py"))
        for lesson in lessons
        if not folder.notebooks(lesson)
    }
    for lesson, source in sources.items():
        write_whole(folder.source(lesson), nbformat.writes(source))
    return list(sources)
