"""What is in submitted/ now, whoever put it there. Those files are only read.

The choice among a student's files is made once. For work that was taken in, it is read from the
record. Only what the exchange or a person has put here since is opened and chosen among.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from fnmatch import fnmatchcase
from pathlib import Path

from autograder.class_folder import ClassFolder
from autograder.files import write_whole
from autograder.grading.intake.choosing import BROKEN, Candidate, Choice, candidates, choose
from autograder.grading.intake.entries import CLUTTER, Entry, disk_entries, in_memory
from autograder.grading.intake.intake_records import Findings, checksum, student_records
from autograder.grading.intake.matching import Lessons
from autograder.grading.intake.timestamps import TIMESTAMP, read_stamp, with_receipts
from autograder.grading.intake.uploads import FileReport, Upload
from autograder.grading.intake.work import ChosenFiles, other_reports, work_by_lesson
from autograder.grading.model import Student, Submission
from autograder.lms.model import Sender
from autograder.lms.spelling import printable


def find_submissions(
    folder: ClassFolder, student: str = "*", lesson: str = "*"
) -> list[Submission]:
    """By student, lesson and notebook. Each filter is a name or a pattern such as `02_*`."""
    return survey(folder, student, lesson)[0]


def survey(
    folder: ClassFolder, student: str = "*", lesson: str = "*"
) -> tuple[list[Submission], list[FileReport]]:
    """The submissions, and the files among them that need attention."""
    lessons = Lessons(folder)
    wanted = _filtered(lessons.names, lesson)
    names = sorted(path.name for path in folder.submitted.glob("*"))
    students, reports = [], []
    for name in _filtered([name for name in names if not CLUTTER.fullmatch(name)], student):
        if (folder.submitted / name).is_dir():
            students.append(_StudentFolder(folder, name, lessons, wanted))
        else:
            reports += [FileReport(name, "not used: it isn't in a student's folder", "attention")]
    files = [file for own in students for file in own.files]
    matched = Counter(file.match.lesson for file in files if file.match)
    usual = commonest_lesson(folder, lessons, matched) if files else ""
    contents = [own.contents(usual) for own in students]
    reports += [report for _, own in contents for report in own if report.needs_attention]
    return [submission for own, _ in contents for submission in own], reports


def commonest_lesson(folder: ClassFolder, lessons: Lessons, matched: Counter[str]) -> str:
    """The best guess for a file that says nothing of its lesson."""
    folders = Counter(path.name for path in folder.submitted.glob("*/*"))
    return max(lessons.names, key=lambda name: (folders[name], matched[name]))


def _filtered(names: list[str], pattern: str) -> list[str]:
    if pattern != "*" and pattern in names:
        return [pattern]
    return [name for name in names if fnmatchcase(name, pattern)]


class _StudentFolder:
    def __init__(self, folder: ClassFolder, name: str, lessons: Lessons, wanted: list[str]) -> None:
        self.folder, self.name, self.lessons, self.wanted = folder, name, lessons, wanted
        self.records = student_records(folder, name)
        groups: defaultdict[str, list[Entry]] = defaultdict(list)
        for entry in disk_entries(folder.submitted / name, (name,)):
            groups["".join(entry.parts[1:2])].append(entry)
        has_had_work = self.records or (folder.root / "autograded" / name).exists()
        if has_had_work and all(
            e.is_clutter or not e.parts[1:] for g in groups.values() for e in g
        ):
            groups.clear()  # its last lesson was deleted, which isn't a failed submission
        self.unchanged: dict[str, list[Entry]] = {}  # since intake stored them, by lesson
        own = [lesson for lesson in wanted if lesson in groups]
        self.files = self._open({lesson: groups[lesson] for lesson in own})
        others = {top: entries for top, entries in groups.items() if top not in own}
        # Other lessons' folders are searched only for work that isn't in its own.
        if not (others.keys() <= set(lessons.names) and all(map(self._is_in_place, wanted))):
            # A timestamp in the student's own folder dates all that is below it.
            if TIMESTAMP in others:
                self.files, others = [], groups
            self.files += self._open(others)

    def _open(self, groups: dict[str, list[Entry]]) -> list[Candidate]:
        """Read the files of these folders, except where they are as intake stored them."""
        uploads = []
        for top, entries in groups.items():
            if top in self.records and checksum(entries, depth=2) == self.records[top].checksum:
                self.unchanged[top] = entries
            else:
                uploads += [Upload(Sender("", self.name), e.parts[1:], entry=e) for e in entries]
        names, match = self.lessons.names, self.lessons.cached_match
        return [file for u in with_receipts(uploads) for file in candidates(u, names, match)]

    def _is_in_place(self, lesson: str) -> bool:
        """Whether the lesson's own folder holds work on all of its notebooks."""
        matches = (file.match for file in self.files if file.home == lesson)
        worked = {m.notebook for m in matches if m and m.worked and m.lesson == lesson}
        return lesson in self.unchanged or worked == set(self.lessons.notebooks[lesson])

    def contents(self, usual_lesson: str) -> tuple[list[Submission], list[FileReport]]:
        choices = [c for c in choose(self.files, self.lessons, usual_lesson) if self._is_new(c)]
        work = list(work_by_lesson(choices, self.files, self.lessons))
        reports = [report for own in work for report in own.reports(self.name)]
        reports += other_reports(self.files, work)
        submissions = [s for own in work if own.lesson in self.wanted for s in self._chosen(own)]
        for lesson in self.unchanged.keys() & self.wanted:
            submissions += self._recorded(lesson)
        return sorted(submissions, key=lambda found: (found.lesson, found.notebook)), reports

    def _is_new(self, choice: Choice) -> bool:
        """An odd file beside work that was taken in isn't a failed submission."""
        file = choice.file
        could_be_work = file.match or file.home or file.worth == BROKEN
        return choice.lesson not in self.unchanged and bool(could_be_work or not self.unchanged)

    def _recorded(self, lesson: str) -> Iterator[Submission]:
        time = read_stamp(self.unchanged[lesson], depth=2).time
        for notebook, findings in self.records[lesson].findings.items():
            if notebook in self.lessons.notebooks[lesson]:
                path = self.folder.submitted / self.name / lesson / f"{notebook}.ipynb"
                yield self._submission(lesson, notebook, path, findings, time)

    def _chosen(self, work: ChosenFiles) -> Iterator[Submission]:
        for choice in work.choices:
            path = self.folder.submitted.joinpath(*choice.file.entry.parts)
            if choice.file.entry.archive and not choice.problem:
                path = self._unpacked(work) / f"{choice.notebook}.ipynb"
            findings, upload = Findings.of(choice), work.upload
            time = upload.time.roughly if upload.time else None
            found = self._submission(work.lesson, choice.notebook, path, findings, time)
            yield replace(found, has_unclear_time=bool(upload.unclear_time))

    def _unpacked(self, work: ChosenFiles) -> Path:
        """A folder in the cache with the notebooks and the files beside them."""
        files = work.side_files() | work.notebooks()
        place = self.folder.cache / "unpacked" / checksum(in_memory(files))
        for name, content in files.items():
            if not (place / name).is_file():
                write_whole(place / name, content)
        return place

    def _submission(
        self, lesson: str, notebook: str, path: Path, findings: Findings, time: datetime | None
    ) -> Submission:
        return Submission(
            Student(printable(self.name)),
            lesson,
            None if findings.problem else path,
            findings.problem,
            tuple(findings.repairs),
            tuple(findings.remarks),
            notebook,
            time,
            is_untouched=findings.is_untouched,
        )
