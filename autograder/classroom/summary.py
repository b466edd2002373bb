"""The closing summary of `course grade`, with what needs attention first."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime

from autograder.class_folder import ClassFolder
from autograder.classroom.settling import held_tests
from autograder.files import write_whole
from autograder.grading.gradebook.changes import Change
from autograder.grading.intake.uploads import FileReport, printable
from autograder.grading.model import Hold, Record

MOST_LINES = 40  # of a section on screen, so that what matters doesn't scroll away
# Routine sections are shown whole only in summary.txt.
NOTED, UNUSED_FILES, OTHER_FILES = "Graded, with a note", "Files not used", "Other files"
LATE = "Late"
QUESTION_ADDED = (
    "Copies that lack a question, until you set AddedQuestions.credit in nbgrader_config.py"
)
MAYBE_LATE = (
    "Perhaps late, and not final without Moodle's grading worksheet. Give it to `course times`"
)
ROUTINE_LINES = {LATE: 10, NOTED: 10, UNUSED_FILES: 3, OTHER_FILES: 0}


@dataclass(frozen=True)
class GradingRun:
    """What one run of `course grade` came to."""

    files: list[FileReport]
    records: list[Record]
    changes: list[Change]
    problems: dict[str, str]  # by lesson: why it can't be released or graded
    held_up: set[str]  # those of them for which work has been handed in, or whose check is broken
    warnings: list[str]  # from trying the model answers
    graded_now: set[tuple[str, str]]  # lessons and students
    unmatched_extensions: list[tuple[str, str]]  # lessons and names


def save_summary(done: GradingRun, folder: ClassFolder) -> None:
    """summary.txt is of the last run. changes.txt keeps every change of score."""
    text = _text(_sections(done, folder), whole=True) + _totals(done, folder)
    write_whole(folder.root / "summary.txt", text + "\n")
    if done.changes:
        heading = f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC"
        with (folder.root / "changes.txt").open("a", encoding="utf-8") as log:
            log.write(_text({heading: _changes(done)}, whole=True))


def short_summary(done: GradingRun, folder: ClassFolder) -> str:
    return _text(_sections(done, folder), whole=False) + _totals(done, folder)


def _sections(done: GradingRun, folder: ClassFolder) -> dict[str, list[str]]:
    # What was graded just now comes first, so that earlier weeks don't crowd it off the screen.
    records = sorted(done.records, key=lambda r: (r.lesson, r.student.id) not in done.graded_now)
    files = defaultdict(list)
    for file in done.files:
        files[file.kind].append(f"{file.name}: {file.outcome}")
    graded = [record for record in records if record.status != "not_graded"]

    def held(hold: Hold) -> list[str]:
        return [_whose(record) for record in records if hold in record.holds]

    def held_by_lesson(hold: Hold) -> list[str]:
        count = Counter(record.lesson for record in records if hold in record.holds)
        return [f"{lesson}: {number}" for lesson, number in count.items()]

    return {
        "Assignments that need your attention": [*done.problems.values(), *done.warnings],
        "Not graded": _noted(r for r in records if Hold.NOT_GRADED in r.holds),
        "Held, since the grader's surroundings may be to blame. See `course settle`": [
            f"{cause} (submissions: {len({_whose(record) for record, _ in tests})})"
            for cause, tests in held_tests(records).items()
        ],
        "Files that need your attention": files["attention"],
        "Worth a look": _noted(filter(_needs_a_look, graded)),
        "Scores that changed": _changes(done),
        "Graded, but a later file of the same group counts in its place": [
            _whose(record)
            for record in records
            if Hold.SUPERSEDED in record.holds
            and (record.lesson, record.student.id) in done.graded_now
        ],
        "Late, and not final until `course times` has given the time": held(Hold.LATE_WITHOUT_TIME),
        "Perhaps late, and not final until `course times` gives the time": held(Hold.TIME_NEEDED),
        LATE: [
            _whose(r) + (f": penalty {r.late_penalty:g}" if r.late_penalty else "")
            for r in records
            if r.late and not {Hold.LATE_WITHOUT_TIME, Hold.SUPERSEDED} & {*r.holds}
        ],
        "Extensions that fit nobody's work yet. If it has come, extend the id that it has here": [
            f"{who}, {lesson}" for lesson, who in done.unmatched_extensions
        ],
        "The answer or its points changed after marking, so to mark again": [
            f"{_whose(record)}: {', '.join(m.cell for m in record.marks if m.outdated)}"
            for record in records
            if Hold.OUTDATED_MARK in record.holds
        ],
        "Submissions with answers to mark": held_by_lesson(Hold.UNMARKED),
        QUESTION_ADDED: held_by_lesson(Hold.QUESTION_ADDED),
        MAYBE_LATE: held_by_lesson(Hold.LATENESS_UNKNOWN),
        "Left out as backups or scratch notebooks": [
            path.relative_to(folder.root).as_posix()
            for lesson in sorted(folder.root.glob("source/[!.]*"))
            for path in folder.stray_notebooks(lesson.name)
        ],
        NOTED: _noted(r for r in graded if r.notes and not _needs_a_look(r)),
        UNUSED_FILES: files["unused"],
        OTHER_FILES: files["routine"],
    }


def _whose(record: Record) -> str:
    return f"{record.student.id}, {record.lesson}"


def _needs_a_look(record: Record) -> bool:
    return any(note.kind == "attention" for note in record.notes)


def _changes(done: GradingRun) -> list[str]:
    return [f"{_whose(change.record)}: {change}" for change in done.changes]


def _noted(records: Iterable[Record]) -> list[str]:
    return [f"{_whose(record)}: {record.note}" for record in records]


def _text(sections: dict[str, list[str]], whole: bool) -> str:
    lines = []
    for title, entries in sections.items():
        if shown := entries if whole else entries[: ROUTINE_LINES.get(title, MOST_LINES)]:
            lines += [f"{title}:", *(f"  {printable(entry)}" for entry in shown)]
            if left_out := len(entries) - len(shown):
                lines.append(f"  and {left_out} more in summary.txt")
            lines.append("")
    return "".join(f"{line}\n" for line in lines)


def _totals(done: GradingRun, folder: ClassFolder) -> str:
    count = Counter(record.status for record in done.records)
    unchanged = len(done.records) - len(done.graded_now)
    aside = f" ({unchanged} unchanged)" if unchanged else ""
    final = sum(record.final for record in done.records)
    return (
        f"Submissions: {count['graded']} graded, {count['repaired']} repaired and graded, "
        f"{count['not_graded']} not graded{aside}. Final: {final} of {len(done.records)}.\n"
        f"See report.html, grades.csv, scores.csv, summary.txt and feedback/ in {folder.root}"
    )
