"""The closing summary of `course grade`, with what needs attention first."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import datetime

from autograder.class_folder import ClassFolder
from autograder.classroom.penalties import SharePerDay
from autograder.classroom.settling import held_tests
from autograder.classroom.table_facts import unused_times
from autograder.classroom.updating import CHANGED, Update, listed
from autograder.files import write_whole
from autograder.grading.gradebook.connect import load_config
from autograder.grading.gradebook.late_policy import LatePolicy, zone_name
from autograder.grading.intake.uploads import FileReport
from autograder.grading.model import PENALTY_UNKNOWN, Hold, Record
from autograder.grading.standing.facts import Extension
from autograder.grading.standing.standings import Standings
from autograder.lms.times import computer_zone

MOST_LINES = 40  # of a section on screen, so that what matters doesn't scroll away
# Routine sections are shown whole only in summary.txt.
NOTED, UNUSED_FILES, OTHER_FILES = "Graded, with a note", "Files not used", "Other files"
LATE = "Late"
QUESTION_ADDED = (
    "Copies that lack a question, until you set AddedQuestions.credit in nbgrader_config.py"
)
ROUTINE_LINES = {LATE: 10, NOTED: 10, UNUSED_FILES: 3, OTHER_FILES: 0}


class GradingRun:
    """What one run of `course grade` comes to. It is filled in along the way."""

    def __init__(self) -> None:
        self.files: list[FileReport] = []
        self.tables: list[str] = []  # what each was read as
        self.released: set[str] = set()  # the lessons that were new or edited
        self.problems: dict[str, str] = {}  # by lesson: why it can't be released or graded
        self.held_up: set[str] = set()  # lessons that have work, and a problem or a broken check
        self.warnings: list[str] = []  # from trying the model answers
        self.graded_now: set[tuple[str, str]] = set()  # lessons and students
        self.records: list[Record] = []
        self.summary = ""  # for the screen


def sum_up(done: GradingRun, update: Update) -> None:
    """Give the run its records and its summary, and write that in full to summary.txt."""
    done.records = update.records
    sections, totals = _sections(done, update), _totals(done, update.folder)
    write_whole(update.folder.root / "summary.txt", f"{_text(sections, whole=True)}{totals}\n")
    done.summary = _text(sections, whole=False) + totals


def held_by_standing(records: list[Record]) -> dict[str, list[str]]:
    """Whose grades wait for a fact, under the reason."""
    holds = Hold.DUPLICATE, Hold.STUDENT_UNCLEAR, Hold.DRAFT, Hold.NEWER_ATTEMPT, *PENALTY_UNKNOWN
    held = {hold: [_whose(record) for record in records if hold in record.holds] for hold in holds}
    return {f"Not final ({hold})": whose for hold, whose in held.items() if whose}


def describe_late_settings(folder: ClassFolder) -> str:
    config = load_config(folder)
    plugin = LatePolicy(config).plugin
    penalty = {"none": "is only flagged", "zero": "gets no points"}.get(
        getattr(plugin, "penalty_method", ""), f"is left to the plug-in {type(plugin).__name__}"
    )
    if isinstance(plugin, SharePerDay):
        penalty = f"loses {100 * plugin.share:g}% of its score for each day or part of a day"
    if name := zone_name(config):
        return f"Late work {penalty}. The class's time zone is {name}."
    own = computer_zone()
    used = f", so this computer's ({datetime.now(own):%Z}) is used" if own else ""
    return f"Late work {penalty}. The class has no time zone{used}. `course due --zone` sets it."


def _sections(done: GradingRun, update: Update) -> dict[str, list[str]]:
    # What was graded just now comes first, so that earlier weeks don't crowd it off the screen.
    records = sorted(done.records, key=lambda r: (r.lesson, r.student.id) not in done.graded_now)
    folder, files = update.folder, defaultdict(list)
    for file in done.files:
        files[file.kind].append(f"{file.name}: {file.outcome}")
    graded = [record for record in records if record.status != "not_graded"]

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
        CHANGED: update.changes,
        "Graded, but a later file of the same group counts in its place": [
            _whose(record)
            for record in records
            if Hold.SUPERSEDED in record.holds
            and (record.lesson, record.student.id) in done.graded_now
        ],
        **held_by_standing(records),
        LATE: [
            _whose(r) + (f": penalty {r.late_penalty:g}" if r.late_penalty else "")
            for r in records
            if r.late and r.counts and not any(hold in PENALTY_UNKNOWN for hold in r.holds)
        ],
        "Extensions that fit nobody's work yet. If it has come, extend the id that it has here": (
            _unused_extensions(update.standings)
        ),
        "Times that fit no one student": unused_times(update.facts, update.standings),
        "The answer or its points changed after marking, so to mark again": [
            f"{_whose(record)}: {', '.join(m.cell for m in record.marks if m.outdated)}"
            for record in records
            if Hold.OUTDATED_MARK in record.holds
        ],
        "Submissions with answers to mark": held_by_lesson(Hold.UNMARKED),
        QUESTION_ADDED: held_by_lesson(Hold.QUESTION_ADDED),
        "Tables that were read": done.tables,
        "Left out as backups or scratch notebooks": [
            path.relative_to(folder.root).as_posix()
            for lesson in sorted(folder.root.glob("source/[!.]*"))
            for path in folder.stray_notebooks(lesson.name)
        ],
        NOTED: _noted(r for r in graded if r.notes and not _needs_a_look(r)),
        UNUSED_FILES: files["unused"],
        OTHER_FILES: files["routine"],
    }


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


def _whose(record: Record) -> str:
    return f"{record.student.id}, {record.lesson}"


def _needs_a_look(record: Record) -> bool:
    return any(note.kind == "attention" for note in record.notes)


def _noted(records: Iterable[Record]) -> list[str]:
    return [f"{_whose(record)}: {record.note}" for record in records]


def _text(sections: dict[str, list[str]], whole: bool) -> str:
    texts = []
    for title, entries in sections.items():
        most = None if whole else ROUTINE_LINES.get(title, MOST_LINES)
        if entries[:most]:
            texts.append(listed(title, entries, most, rest="summary.txt") + "\n\n")
    return "".join(texts)


def _totals(done: GradingRun, folder: ClassFolder) -> str:
    count = Counter(record.status for record in done.records)
    unchanged = len(done.records) - len(done.graded_now)
    aside = f" ({unchanged} unchanged)" if unchanged else ""
    final = sum(record.final for record in done.records)
    is_timed = any(record.timestamp or record.late for record in done.records)
    return (f"{describe_late_settings(folder)}\n" if is_timed else "") + (
        f"Submissions: {count['graded']} graded, {count['repaired']} repaired and graded, "
        f"{count['not_graded']} not graded{aside}. Final: {final} of {len(done.records)}.\n"
        f"See report.html, grades.csv, scores.csv, summary.txt and feedback/ in {folder.root}"
    )
