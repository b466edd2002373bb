"""Take an LMS's bulk downloads, folders of work and corrections into a class's submitted/."""

import hashlib
import io
import zipfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path
from typing import TypeVar

from autograder.class_folder import ClassFolder
from autograder.grading.intake.choosing import (
    BROKEN,
    UNTOUCHED,
    WORKED,
    Candidate,
    Choice,
    candidates,
    choose,
)
from autograder.grading.intake.entries import ZIP_DAMAGE, Entry, zip_entries
from autograder.grading.intake.folder_names import added_by_hand, folder_uploads
from autograder.grading.intake.intake_records import class_origins
from autograder.grading.intake.lms_names import lms_downloads
from autograder.grading.intake.matching import Lessons
from autograder.grading.intake.opening import is_in_place, is_zip, opened
from autograder.grading.intake.reading import Unreadable
from autograder.grading.intake.storing import AlreadyThere, Delivery, NotStored, store
from autograder.grading.intake.student_ids import folder_ids, lms_ids
from autograder.grading.intake.submitted import commonest_lesson
from autograder.grading.intake.uploads import FileReport, Kind, Upload
from autograder.grading.intake.work import IGNORED, ChosenFiles, other_reports, work_by_lesson
from autograder.lms.model import Origin, Sender

Key = TypeVar("Key")
Counting = Callable[[str, str], bool]  # whether a lesson's work under an id isn't superseded


@dataclass
class Taken:
    reports: list[FileReport] = field(default_factory=list)  # those that need attention first
    lessons: set[str] = field(default_factory=set)  # that the downloads and folders were of
    unowned: dict[Path, FileReport] = field(default_factory=dict)  # loose files that name nobody


def take_in(
    sources: Sequence[Path], folder: ClassFolder, counting: Counting = lambda *_: True
) -> Taken:
    """Copy each student's work. An LMS's files go first, so that a correction finds its student."""
    taken, lessons, arrived = Taken(), Lessons(folder), datetime.now(UTC).isoformat()
    with ExitStack() as archives:
        batches = []
        for source, entries in _listed(sources, folder, archives):
            intake = _Intake(source, folder, lessons, arrived, counting)
            batches += [(intake, *batch) for batch in intake.batches(entries, archives, taken)]
        for intake, common, files in batches:
            taken.lessons.add(common[-1])
            if named := [file for file in files if file.upload.sender.lms]:
                taken.reports += intake.take_from_lms(named, common)
        for intake, common, files in batches:
            if plain := [file for file in files if not file.upload.sender.lms]:
                taken.reports += intake.take_plain(plain, common)
    taken.reports.sort(key=lambda report: (not report.needs_attention, report.name))
    return taken


def _listed(
    sources: Sequence[Path], folder: ClassFolder, archives: ExitStack
) -> Iterator[tuple[Path, list[Entry]]]:
    """Each source with its files. Loose files that follow each other in a folder are one source."""

    def group_of(source: Path) -> tuple[Path, bool]:
        is_loose = source.is_file() and not is_zip(source)
        return source.resolve().parent if is_loose else source.resolve(), is_loose

    to_copy = (source for source in sources if not is_in_place(source, folder))
    for (place, _), group in groupby(to_copy, group_of):
        paths = list(dict.fromkeys(path.resolve() for path in group))
        entries = [e for path in paths for e in archives.enter_context(opened(path, folder))]
        yield place if paths[1:] else paths[0], entries


@dataclass(frozen=True)
class _Intake:
    source: Path
    folder: ClassFolder
    lessons: Lessons
    arrived: str
    counting: Counting

    @property
    def title(self) -> str:
        if is_zip(self.source):
            return self.source.stem
        return (self.source if self.source.is_dir() else self.source.parent).name

    def batches(
        self, entries: list[Entry], archives: ExitStack, taken: Taken
    ) -> list[tuple[tuple[str, ...], list[Candidate]]]:
        """The source's files, grouped by the lessons that their download is of."""
        safe = [entry for entry in entries if not entry.escapes]
        names = [name for lesson, own in self.lessons.notebooks.items() for name in (lesson, *own)]
        downloads, plain = lms_downloads(safe), []
        if len(downloads) == 1:
            downloads[0] += added_by_hand(safe, downloads[0], names)
        zipped = is_zip(self.source)
        for upload in [] if downloads else folder_uploads(safe, names, self.title, zipped):
            members, inside = _download_inside(upload, self.source, archives)
            if inside:
                entries = [entry for entry in entries if entry != upload.entry] + members
                downloads += inside
            else:
                plain.append(upload)
        owned = {upload.entry for uploads in [*downloads, plain] for upload in uploads}
        for entry in (entry for entry in entries if entry not in owned):
            taken.reports.append(report := _unowned(entry))
            if report.needs_attention and not entry.parts[1:] and self.source.is_dir():
                taken.unowned[self.source / entry.name] = report
        # Two downloads of one assignment are taken together, so that their files compete.
        by_lessons: defaultdict[tuple[str, ...], list[Candidate]] = defaultdict(list)
        for uploads in filter(None, [*downloads, plain]):
            files = [file for upload in uploads for file in self._open(upload)]
            by_lessons[self._common_lessons(files)] += files
        return sorted(by_lessons.items())

    def _open(self, upload: Upload) -> Iterator[Candidate]:
        return candidates(upload, self.lessons.names, self.lessons.match)

    def _common_lessons(self, files: list[Candidate]) -> tuple[str, ...]:
        """The lessons that a download is of. Each student votes, by their best evidence."""
        ballots = []
        for own in _grouped(files, lambda sender: sender).values():
            matches = [file.match for file in own if file.match]
            ballots.append(
                {match.lesson for match in matches if match.worked}
                or {match.lesson for match in matches}
                or {lesson for file in own if (lesson := self.lessons.named_in(file.path))}
            )
        if not (votes := Counter(lesson for ballot in ballots for lesson in ballot)):
            named = self.lessons.named_in([self.title])
            return (named or commonest_lesson(self.folder, self.lessons, Counter()),)
        # A second lesson belongs here if it comes with the commonest, and not in place of it.
        top = {lesson for lesson in votes if votes[lesson] == max(votes.values())}
        together = Counter(lesson for ballot in ballots if ballot & top for lesson in ballot)
        return tuple(sorted(name for name in votes if 2 * together[name] > max(votes.values())))

    def take_from_lms(
        self, files: list[Candidate], common: tuple[str, ...]
    ) -> Iterator[FileReport]:
        # Those who hand in their whole folder send the earlier lessons along.
        lesson, known = common[-1], class_origins(self.folder)
        ids = lms_ids([file.upload for file in files], lesson, known)
        for student, own in _grouped(files, ids.__getitem__).items():
            choices = choose(own, self.lessons, lesson)
            if any(choice.lesson in common for choice in choices):
                choices = [c for c in choices if c.lesson in common or c.file.worth >= BROKEN]
            elif self._is_mix_up(choices[-1], lesson, known.get(student, {})):
                choices.append(Choice(lesson, self.lessons.notebooks[lesson][0], choices[-1].file))
            yield from self._take_student(student, own, choices, common)

    def take_plain(self, files: list[Candidate], common: tuple[str, ...]) -> Iterator[FileReport]:
        senders, known = {file.upload.sender for file in files}, class_origins(self.folder)
        ids = folder_ids(senders, known, self.folder.submitted, is_zip(self.source), common[-1])
        has_lms = any(origin.lms for origins in known.values() for origin in origins.values())
        for fits, own in _grouped(files, lambda sender: tuple(ids[sender])).items():
            # A group's name fits each member whose ID has been on one of its files.
            for lesson in {file.match.lesson for file in own if file.match and fits[1:]}:
                fits = tuple(id for id in fits if self.counting(lesson, id)) or fits
            if fits[1:]:
                outcome = f"not used: it may be {' or '.join(fits)}'s. Name it after the right id"
                yield from (FileReport(file.entry.name, outcome, "attention") for file in own)
                continue
            is_stranger = has_lms and not (self.folder.submitted / fits[0]).exists()
            choices = self._meant(fits[0], choose(own, self.lessons, common[-1]), common)
            for report in self._take_student(fits[0], own, choices, ()):
                if is_stranger and report.kind == "routine":
                    why = "no earlier work is under that name, so it gets a new student id"
                    report = report.with_warning(why)
                yield report

    def _meant(self, student: str, choices: list[Choice], common: tuple[str, ...]) -> list[Choice]:
        """A whole folder brings untouched lessons along, which aren't attempts at those lessons."""
        worked = {choice.lesson for choice in choices if choice.file.worth == WORKED}

        def came_along(choice: Choice) -> bool:
            is_stored = (self.folder.submitted / student / choice.lesson).exists()
            is_asked_for = choice.file.home == choice.lesson or choice.lesson in common
            is_untouched = choice.file.worth == UNTOUCHED and choice.lesson not in worked
            return is_untouched and (is_stored or not is_asked_for)

        has_several = len({choice.lesson for choice in choices}) > 1
        return [choice for choice in choices if not (has_several and came_along(choice))]

    def _take_student(
        self, student: str, files: list[Candidate], choices: list[Choice], common: tuple[str, ...]
    ) -> Iterator[FileReport]:
        work = list(work_by_lesson(choices, files, self.lessons))
        for part in work:
            yield from self._store(student, part, common)
        yield from other_reports(files, work)

    def _is_mix_up(self, choice: Choice, lesson: str, earlier: dict[str, Origin]) -> bool:
        """Whether another lesson's file stands in place of this one, which then isn't graded."""
        handed_in = {name for name, origin in earlier.items() if not origin.stray}
        is_named = self.lessons.named_in(choice.file.path) == lesson
        return is_named or bool(handed_in & {lesson, choice.lesson})

    def _store(
        self, student: str, work: ChosenFiles, expected: tuple[str, ...]
    ) -> list[FileReport]:
        route = hashlib.sha256(bytes(self.source)).hexdigest()[:12]
        try:
            warning = store(self.folder, student, work, Delivery(route, expected, self.arrived))
        except (NotStored, Unreadable, OSError) as cause:
            outcome = f"not taken as {student}'s {work.lesson}: {cause}"
            kind: Kind = "unused" if isinstance(cause, AlreadyThere) else "attention"
            return [FileReport(choice.file.entry.name, outcome, kind) for choice in work.choices]
        if expected and work.lesson not in expected:
            warning = f"most of this download is {expected[-1]}"
        return [r.with_warning(warning) if warning else r for r in work.reports(student)]


def _grouped(files: list[Candidate], key: Callable[[Sender], Key]) -> dict[Key, list[Candidate]]:
    groups = defaultdict(list)
    for file in files:
        groups[key(file.upload.sender)].append(file)
    return groups


def _unowned(entry: Entry) -> FileReport:
    if entry.escapes:
        return FileReport(entry.name, "refused: its path leads out of the archive", "attention")
    if entry.is_clutter:
        return FileReport(entry.name, IGNORED)
    if entry.parts[-1] == "index.html":
        return FileReport(entry.name, "ignored: the download's index")
    return FileReport(entry.name, "not used: its name doesn't say whose it is", "attention")


def _download_inside(
    upload: Upload, source: Path, archives: ExitStack
) -> tuple[list[Entry], list[list[Upload]]]:
    """The files and uploads of a loose ZIP that is an LMS's download, and not a student's own."""
    entry, path = upload.entry, source.joinpath(*upload.entry.parts)
    if not (upload.named_for_student and entry.name.lower().endswith(".zip")):
        return [], []
    try:
        on_disk = path.is_file() and not path.is_symlink()
        archive = zipfile.ZipFile(path if on_disk else io.BytesIO(entry.read()))
    except (Unreadable, *ZIP_DAMAGE):
        return [], []
    members = [replace(m, parts=entry.parts + m.parts) for m in zip_entries(archive)]
    batches = lms_downloads([member for member in members if not member.escapes])
    senders = {upload.sender for uploads in batches for upload in uploads}
    # A student's own file, such as lab_2_2027_final.ipynb, can pass for one of Canvas's.
    if len(senders) < 2 and all(sender.lms == "canvas" for sender in senders):
        archive.close()
        return [], []
    archives.enter_context(archive)
    return members, batches
