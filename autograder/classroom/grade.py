"""Grade a class: release, take in, grade what changed, publish, and sum up."""

from collections import defaultdict
from pathlib import Path

from nbgrader.api import Gradebook
from rich.console import Console
from rich.progress import track
from traitlets.config import Config

from autograder.class_folder import ClassFolder
from autograder.classroom.lock import only_grader
from autograder.classroom.publishing import publish_grades
from autograder.classroom.regrading import Regrading
from autograder.classroom.releasing import changed_lessons, release_changed_lessons
from autograder.classroom.summary import GradingRun, save_summary
from autograder.classroom.workers import grading
from autograder.errors import CourseError
from autograder.grading.gradebook.changes import forget_earlier_scores
from autograder.grading.gradebook.connect import load_config, open_gradebook
from autograder.grading.gradebook.extensions import unmatched_extensions
from autograder.grading.gradebook.records import LessonGrades
from autograder.grading.gradebook.releases import load_release
from autograder.grading.gradebook.stored import graded_lessons
from autograder.grading.gradebook.versions import ClassWork, Work, current_work
from autograder.grading.intake.download import take_in
from autograder.grading.intake.submitted import find_submissions, survey
from autograder.grading.intake.uploads import FileReport
from autograder.grading.model import Submission
from autograder.grading.pipeline import Grader
from autograder.grading.run.launchers import Launcher


def grade_class(folder: ClassFolder, source: Path, launcher: Launcher) -> GradingRun:
    with only_grader(folder):
        if is_new := not folder.is_class():
            # Imported late, since reading the lessons needs Jupytext.
            from autograder.classroom.create import add_lessons, create_class, new_lessons

            create_class(folder)
            add_lessons(folder, new_lessons(folder))
        config = load_config(folder)
        edited = set() if is_new else changed_lessons(folder, config)
        problems = release_changed_lessons(folder, config)
        submissions, files = _gather(folder, source)
        work = current_work(folder, submissions)
        with open_gradebook(config) as gradebook:
            try:
                graded, warnings, broken = _grade(
                    folder, gradebook, config, work, launcher, problems, edited
                )
            except (KeyboardInterrupt, CourseError):
                if graded_lessons(gradebook):  # the tables mustn't go on calling old work final
                    publish_grades(folder, gradebook, config, work)
                raise
            records, changes = publish_grades(folder, gradebook, config, work)
            done = GradingRun(
                files,
                records,
                changes,
                problems,
                held_up=problems.keys() & {lesson for lesson, _ in work} | broken,
                warnings=warnings,
                graded_now={(s.lesson, s.student.id) for s in graded},
                unmatched_extensions=unmatched_extensions(gradebook),
            )
            save_summary(done, folder)
            forget_earlier_scores(gradebook, records)
    return done


def _gather(folder: ClassFolder, source: Path) -> tuple[list[Submission], list[FileReport]]:
    if source != folder.submitted:
        files = take_in(source, folder)
        return find_submissions(folder), files
    # Nothing is new, so only the files that need attention are worth listing.
    students = list(survey(folder))
    submissions = [submission for own, _ in students for submission in own]
    files = [file for _, own in students for file in own if file.needs_attention]
    return submissions, sorted(files, key=lambda file: file.name)


def _grade(
    folder: ClassFolder,
    gradebook: Gradebook,
    config: Config,
    work: ClassWork,
    launcher: Launcher,
    problems: dict[str, str],
    edited: set[str],
) -> tuple[list[Submission], list[str], set[str]]:
    """Return what was graded, what the model answers showed, and the lessons with a broken check.

    A lesson that can't be graded is added to `problems`.
    """
    by_lesson = defaultdict[str, list[Work]](list, {lesson: [] for lesson in sorted(edited)})
    for (lesson, _), notebooks in work.items():
        by_lesson[lesson] += notebooks.values()
    regrading, due = Regrading(folder, gradebook, config), []
    for lesson, own in by_lesson.items():
        release = load_release(folder, gradebook, lesson, with_history=True)
        try:
            regrading.prepare(release)
        except CourseError as error:
            problems.setdefault(lesson, f"{lesson} can't be graded: {error}")
        else:
            due += regrading.start(LessonGrades(gradebook, config, release), own)
    warnings = []
    if to_try := edited - problems.keys() | {submission.lesson for submission in due}:
        launcher.require()
        warnings = regrading.try_model_answers(to_try, launcher)
    if due:
        with grading(Grader(folder, regrading.assignments, launcher), due) as outcomes:
            console = Console(stderr=True)
            quiet = not console.is_terminal
            regrading.save(track(outcomes, "Grading", len(due), console=console, disable=quiet))
    broken = {lesson for (lesson, _), one in regrading.assignments.items() if one.broken}
    return due, warnings, broken
