"""Grade a class: release, take in, grade what changed, publish, and sum up."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from nbgrader.api import Gradebook
from rich.console import Console
from rich.progress import track
from traitlets.config import Config

from autograder.class_folder import ClassFolder
from autograder.classroom.given_files import SUFFIXES, GivenTable, read_table
from autograder.classroom.regrading import Regrading
from autograder.classroom.releasing import changed_lessons, release_changed_lessons
from autograder.classroom.summary import GradingRun, save_summary
from autograder.classroom.table_facts import describe, facts_in, unused_times
from autograder.classroom.updating import updating
from autograder.classroom.workers import grading
from autograder.errors import CourseError
from autograder.grading.gradebook.class_facts import read_standings
from autograder.grading.gradebook.connect import load_config, open_gradebook
from autograder.grading.gradebook.records import LessonGrades
from autograder.grading.gradebook.releases import load_release
from autograder.grading.gradebook.versions import ClassWork, Work, current_work
from autograder.grading.intake.download import Taken, take_in
from autograder.grading.intake.submitted import find_submissions, survey
from autograder.grading.model import Hold, Submission
from autograder.grading.pipeline import Grader
from autograder.grading.run.launchers import Launcher
from autograder.grading.standing.facts import Extension
from autograder.grading.standing.standings import Standings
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
        config = load_config(folder)
        lesson = lesson and find_lesson(lesson, folder.lessons())
        edited = set() if is_new else changed_lessons(folder, config)
        problems = release_changed_lessons(folder, config)
        try:
            submissions, taken = _gather(folder, sources, config)
            update.work = work = current_work(folder, submissions)
            read = []
            given = [*_tables_among(taken, day_first), *tables]
            for table in sorted(given, key=lambda table: table.path.stat().st_mtime_ns):
                update.facts += (facts := facts_in(folder, table, lesson, taken.lessons))
                read.append(f"{table.path.name}: {describe(facts)}")
            with open_gradebook(config) as gradebook:
                graded, warnings, broken = _grade(
                    folder, gradebook, config, work, launcher, problems, edited
                )
        except (KeyboardInterrupt, CourseError):
            with suppress(CourseError):
                update.refresh()  # the tables mustn't go on calling old work final
            raise
    done = GradingRun(
        taken.reports,
        update.records,
        update.changed,
        problems,
        held_up=problems.keys() & {lesson for lesson, _ in work} | broken,
        warnings=warnings,
        released=edited,
        graded_now={(s.lesson, s.student.id) for s in graded},
        tables=read,
        unused_times=unused_times(update.facts, update.standings),
        unused_extensions=_unused_extensions(update.standings),
    )
    save_summary(done, folder)
    return done


def _gather(
    folder: ClassFolder, sources: Sequence[Path], config: Config
) -> tuple[list[Submission], Taken]:
    if not sources:  # nothing is new, so only the files that need attention are worth listing
        students = list(survey(folder))
        files = [file for _, own in students for file in own if file.needs_attention]
        submissions = [submission for own, _ in students for submission in own]
        return submissions, Taken(sorted(files, key=lambda file: file.name))
    with open_gradebook(config) as gradebook:
        standings = cache(partial(read_standings, folder, gradebook, config, {}))

        def counting(lesson: str, ids: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(id for id in ids if Hold.SUPERSEDED not in standings()[lesson, id].holds)

        taken = take_in(sources, folder, counting)
    return find_submissions(folder), taken


def _tables_among(taken: Taken, day_first: bool | None) -> list[GivenTable]:
    """Read the tables that lie loose in a folder of work."""
    tables = []
    for path, report in taken.unowned.items():
        if path.suffix.lower() in SUFFIXES and path.is_file() and not path.is_symlink():
            try:
                table = read_table(path, day_first)
            except CourseError as error:
                taken.reports[taken.reports.index(report)] = replace(report, outcome=str(error))
                continue
            if table:
                tables.append(table)
                taken.reports.remove(report)
    return tables


def _unused_extensions(standings: Standings) -> list[str]:
    """List the extensions that fit no one student, or whose work hasn't come with the rest."""
    told = (fact for fact in standings.facts.told if isinstance(fact, Extension))
    lines = []
    for fact in {(fact.lesson, fact.who.casefold()): fact for fact in told}.values():
        meant = standings.meant_by(fact)
        has_begun = standings.uploads.get(fact.lesson)
        if fact.days and not any(meant.values()) and (has_begun or len(meant) != 1):
            lines.append(f"{fact.who}, {fact.lesson}")
    return lines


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
