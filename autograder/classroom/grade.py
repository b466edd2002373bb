"""Grade a class: release, take in, grade what changed, publish, and sum up."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

from rich.console import Console
from rich.progress import track

from autograder.class_folder import ClassFolder
from autograder.classroom.given_files import SUFFIXES, GivenTable, read_table
from autograder.classroom.regrading import Regrading
from autograder.classroom.releasing import changed_lessons, release_lessons
from autograder.classroom.summary import GradingRun, sum_up
from autograder.classroom.table_facts import describe, facts_in
from autograder.classroom.updating import updating
from autograder.classroom.workers import grading
from autograder.errors import CourseError
from autograder.grading.gradebook.class_facts import read_standings
from autograder.grading.gradebook.connect import ClassBook, open_gradebook
from autograder.grading.gradebook.records import LessonGrades
from autograder.grading.gradebook.releases import load_release
from autograder.grading.gradebook.versions import ClassWork, current_work
from autograder.grading.intake.download import Counting, Taken, take_in
from autograder.grading.intake.submitted import survey
from autograder.grading.model import Hold, Submission
from autograder.grading.pipeline import Grader
from autograder.grading.run.launchers import Launcher
from autograder.lessons import find_lesson


def grade_class(
    folder: ClassFolder,
    sources: Sequence[Path],
    launcher: Launcher,
    tables: Sequence[GivenTable] = (),
    lesson: str = "",
    day_first: bool | None = None,
) -> GradingRun:
    """`lesson` and `day_first` say how to read the tables, where those don't show it."""
    with updating(folder, is_grading=True) as update:
        if is_new := not folder.is_class():
            # Imported late, since reading the lessons needs Jupytext.
            from autograder.classroom.create import add_lessons, create_class, new_lessons

            create_class(folder)
            add_lessons(folder, new_lessons(folder))
        lesson, done = lesson and find_lesson(lesson, folder.lessons()), GradingRun()
        with open_gradebook(folder) as book:
            done.problems = release_lessons(book, changed := changed_lessons(book))
            done.released = set() if is_new else changed
            taken = take_in(sources, folder, _counting(book))
            submissions, problems = survey(folder)
            update.work = current_work(folder, submissions)
            given = [*_tables_among(taken, day_first), *tables]
            for table in sorted(given, key=lambda table: table.path.stat().st_mtime_ns):
                update.facts += (facts := facts_in(folder, table, lesson, taken.lessons))
                done.tables.append(f"{table.path.name}: {describe(facts)}")
            done.files = taken.reports + problems
            grade_work(book, update.work, launcher, done)
    sum_up(done, update)
    return done


def _counting(book: ClassBook) -> Counting:
    standings = cache(partial(read_standings, book, {}))
    return lambda lesson, student: Hold.SUPERSEDED not in standings()[lesson, student].holds


def _tables_among(taken: Taken, day_first: bool | None) -> list[GivenTable]:
    """Read the tables that lie loose in a folder of work."""
    tables = []
    for path, report in taken.unowned.items():
        if path.suffix.lower() in SUFFIXES and path.is_file() and not path.is_symlink():
            try:
                table = read_table(path, day_first)
            except CourseError as error:
                taken.reports[taken.reports.index(report)] = report._replace(outcome=str(error))
                continue
            if table:
                tables.append(table)
                taken.reports.remove(report)
    return tables


def grade_work(
    book: ClassBook, work: ClassWork, launcher: Launcher, done: GradingRun, force: bool = False
) -> None:
    """Grade the work that isn't current, or with `force` all of it, and fill in `done`."""
    by_lesson = defaultdict[str, list[Submission]](
        list, {lesson: [] for lesson in sorted(done.released)}
    )
    for (lesson, _), notebooks in work.items():
        by_lesson[lesson] += notebooks.values()
    regrading, due = Regrading(book), []
    for lesson, own in by_lesson.items():
        release = load_release(book, lesson, with_history=True)
        try:
            regrading.prepare(release)
        except CourseError as error:
            done.problems.setdefault(lesson, f"{lesson} can't be graded: {error}")
        else:
            due += regrading.start(LessonGrades(book, release), own, force)
    done.graded_now = {(submission.lesson, submission.student.id) for submission in due}
    if to_try := done.released - done.problems.keys() | {submission.lesson for submission in due}:
        launcher.require()
        done.warnings = regrading.try_model_answers(to_try, launcher)
    if due:
        with grading(Grader(book.folder, regrading.assignments, launcher), due) as outcomes:
            console = Console(stderr=True)
            quiet = not console.is_terminal
            regrading.save(track(outcomes, "Grading", len(due), console=console, disable=quiet))
    broken = {lesson for (lesson, _), one in regrading.assignments.items() if one.broken}
    done.held_up = done.problems.keys() & {lesson for lesson, _ in work} | broken
