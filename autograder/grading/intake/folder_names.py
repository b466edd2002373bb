"""Read the student from the names in a folder that no LMS made."""

import re
from collections import defaultdict
from collections.abc import Iterator
from os.path import commonprefix

from autograder.grading.intake.entries import Entry, is_clutter
from autograder.grading.intake.timestamps import with_receipts
from autograder.grading.intake.uploads import Upload
from autograder.lms.model import Sender

NOTEBOOK_OR_ARCHIVE = re.compile(r"(?i)(\.ipynb.*|(\.(zip|tar|tgz|gz|rar|7z))+)$")
EXPORTED = re.compile(r"(?i)(?<!^index)\.(pdf|html?|py|docx?|json)$")
# Words that tell one student's files and folders apart, and so aren't part of anyone's name.
# With a long number, as in V00812345 or ps4021, one is a student's id.
LABEL = re.compile(
    r"(?i)(?<![^\W\d_])(week|lesson|lab|homework|hw|assignment|ps|part|attempt|version|v(?=\d)|draft"
    r"|final|old|backup|copy|data|notebooks|solutions|fixed|corrected|correction|revised|updated"
    r"|resubmission|resubmitted|my[ _-]work|multiclass-course)(?![^\W\d_]|\d{3})[ _-]?\d*"
)


def folder_uploads(
    entries: list[Entry], lessons: list[str], source_name: str, zipped: bool
) -> list[Upload]:
    """Uploads for `<student>/**/*`, and for loose files that are named after their students.

    `lessons` holds the names of the lessons and of their notebooks.
    """
    files = [entry for entry in entries if not entry.is_clutter]
    wrapper = _wrapper(files, lessons, source_name if zipped else None)
    depth = len(wrapper) + _has_sections(files, len(wrapper), lessons)
    placed = []
    for entry in entries:
        parts = entry.parts[depth:] if entry.parts[: len(wrapper)] == wrapper else ()
        parts = parts[1:] if parts[1:] and parts[0] in lessons else parts
        # Clutter inside a student's folder stays: it may be the only sign of that student.
        if parts and not is_clutter((*entry.parts[: -len(parts)], parts[0])):
            placed.append((entry, entry.parts[depth : -len(parts)], parts))
    work = [p for _, _, p in placed if NOTEBOOK_OR_ARCHIVE.search(p[-1]) and not is_clutter(p)]
    has_several_folders = len({parts[0] for parts in work if parts[1:]}) > 1
    if work and not has_several_folders and not any(_names_someone(p, lessons) for p in work):
        # No name inside says whose it is, so the folder is one student's own.
        sender = Sender("", source_name)
        return list(with_receipts([Upload(sender, home + p, entry=e) for e, home, p in placed]))
    uploads, loose = [], []
    for entry, home, parts in placed:
        if len(parts) > 1 or entry.is_folder:
            uploads.append(Upload(Sender("", parts[0]), home + parts[1:], entry=entry))
        else:
            sender = Sender("", _student_in(parts[0], lessons) or source_name)
            loose.append(Upload(sender, home + parts, entry=entry, named_for_student=True))
    return list(with_receipts(uploads + list(_loose_uploads(loose, flat=not uploads))))


def _names_someone(path: tuple[str, ...], lessons: list[str]) -> bool:
    """Whether the path could name a student, which one such as `my-work/week 2` can't."""
    folders = path[:-1]
    return any(map(without_labels, folders)) if folders else bool(_student_in(path[0], lessons))


def _loose_uploads(loose: list[Upload], flat: bool) -> Iterator[Upload]:
    """A module or a data file belongs to each student whose notebook uses it."""
    rest = [upload for upload in loose if ".ipynb" not in upload.path[-1].lower()]
    notebooks = [upload for upload in loose if ".ipynb" in upload.path[-1].lower()]
    yield from notebooks
    used = set()
    for notebook in notebooks if rest else []:
        prefix = re.compile(rf"(?i)^{re.escape(notebook.sender.key)}[ _-]+")
        content = notebook.entry.read_or_empty()
        for upload in rest:
            name = prefix.sub("", upload.path[-1])
            if _uses(content, name):
                used.add(upload)
                yield Upload(notebook.sender, (*upload.path[:-1], name), entry=upload.entry)
    for upload in rest:
        name = upload.path[-1]
        if upload not in used and (NOTEBOOK_OR_ARCHIVE.search(name) or flat and _may_be_work(name)):
            yield upload


def _uses(notebook: bytes, name: str) -> bool:
    sign = rf"(?<![\w.-]){re.escape(name)}"
    if name.endswith(".py"):
        sign += rf"|(import|from) {re.escape(name.removesuffix('.py'))}\b"
    quick = name.removesuffix(".py").encode(errors="replace") in notebook
    return quick and bool(re.search(sign.encode(errors="replace"), notebook))


def added_by_hand(entries: list[Entry], named: list[Upload], lessons: list[str]) -> list[Upload]:
    """Notebooks put beside an LMS's files, such as one that came by e-mail."""
    owned = {upload.entry for upload in named}
    wrapper = len(commonprefix([entry.parts[:-1] for entry in entries if not entry.is_clutter]))
    rest = [(e, e.parts[wrapper:]) for e in entries if e not in owned and not e.is_clutter]
    students = {parts[0] for _, parts in rest if parts[-1].endswith(".ipynb")}
    return [
        Upload(
            Sender("", student), parts[1:] or parts, entry=entry, named_for_student=not parts[1:]
        )
        for entry, parts in rest
        if parts[0] in students and (student := _student_in(parts[0], lessons))
    ]


def without_labels(name: str) -> str:
    """`Bo Li` for `Bo Li - lab 2 corrected (1)`."""
    return re.sub(r"\(\d+\)", "", LABEL.sub("", name)).strip(" _-.()")


def _wrapper(entries: list[Entry], lessons: list[str], zip_name: str | None) -> tuple[str, ...]:
    """The folders that hold the whole class, and so aren't a lone student's."""
    paths = [e.parts for e in entries if e.parts[1:] or e.is_folder or _may_be_work(e.name)]
    shared = tuple(commonprefix([path[:-1] for path in paths]))
    # One student's folder often holds several notebooks, but a class's ZIP may be flat.
    if _students_among([path[len(shared) :] for path in paths], lessons, zip_name is not None):
        return shared
    depth = 0
    for level, name in enumerate(shared):
        below = {path[level + 1] for path in paths}
        if not all(_may_be_student(inner, lessons) for inner in below):
            break
        has_folders = any(path[level + 2 :] for path in paths)
        if name in ("submitted", "submissions") or name == zip_name and has_folders:
            depth = level + 1
    return shared[:depth]


def _has_sections(entries: list[Entry], depth: int, lessons: list[str]) -> bool:
    """Whether each folder at this depth holds students of its own, as a class's sections do."""
    sections = defaultdict(list)
    for path in (entry.parts[depth:] for entry in entries):
        if path and NOTEBOOK_OR_ARCHIVE.search(path[-1]):
            sections[path[0]].append(path[1:])
    groups = [_students_among(paths, lessons, flat=False) for paths in sections.values()]
    names = [name for group in groups for name in group]
    return len(groups) > 1 and all(groups) and len(names) == len(set(names))


def _students_among(paths: list[tuple[str, ...]], lessons: list[str], flat: bool) -> set[str]:
    """The names at the top of these paths, if they are several students and not one's folders."""
    work = [path for path in paths if path and NOTEBOOK_OR_ARCHIVE.search(path[-1])]
    holders = {path[0] for path in work if path[1:] or flat}
    students = {n for n in holders if _may_be_student(n, lessons) and not LABEL.search(n)}
    return students if len(students) > max(1, len(holders) / 2) else set()


def _may_be_work(name: str) -> bool:
    return bool(NOTEBOOK_OR_ARCHIVE.search(name) or EXPORTED.search(name))


def _may_be_student(name: str, lessons: list[str]) -> bool:
    """False for a name such as `02_gradient (1).ipynb`, which only names a lesson."""
    stem = _stem(name)
    return not name.startswith(tuple(lessons)) or _student_in(name, lessons) not in ("", stem)


def _student_in(name: str, lessons: list[str]) -> str:
    """What is left of a file's name without its suffix and its lesson."""
    names = "|".join(map(re.escape, sorted(lessons, key=len, reverse=True)))
    edge = "(?!(?<=[a-z])[a-z])"  # not between two letters
    rest = re.sub(f"(?i){edge}({names}){edge}", "", _stem(name)).strip(" _-.")
    # A browser's `02_gradient (1)` and `02_gradient (2)` may be two students'.
    return _stem(name) if re.fullmatch(r"\(\d+\)", rest) else rest


def _stem(name: str) -> str:
    suffix = NOTEBOOK_OR_ARCHIVE.search(name) or EXPORTED.search(name)
    return name[: suffix.start()] if suffix else name
