"""Pack a lesson's feedback for the bulk upload of the LMS that the work came from.

An LMS delivers a file by the numbers in its name, so a file is given such a name only from what
the LMS itself wrote about that very submission. All other feedback is named for its student, and
is kept out of the ZIP that is uploaded.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import PurePath

from autograder.archive import zipped
from autograder.class_folder import ClassFolder
from autograder.export.results import Result
from autograder.export.roster import SUPERSEDED
from autograder.grading.feedback.as_notebook import feedback_notebook
from autograder.grading.feedback.page import page_to_send
from autograder.grading.intake.records import Origin
from autograder.grading.intake.uploads import ANONYMOUS, safe_name
from autograder.grading.intake.worksheets import read_facts
from autograder.grading.model import Hold

TAKE_IN_AGAIN = (
    "the LMS's name for this work wasn't recorded. Run `course grade` on its download again, "
    "which keeps marks and corrections"
)
SHARED_NUMBER = (
    "the group's number is also the number of a student outside it, "
    "to whom some versions of Moodle would give the feedback"
)


class Undeliverable(Exception):
    """The LMS can't take this student's feedback. The text says why."""


@dataclass
class Feedback:
    lms: str  # "" if the work came from none that takes feedback in bulk
    upload: dict[str, bytes] = field(default_factory=dict)
    by_hand: dict[str, bytes] = field(default_factory=dict)
    held_back: int = 0
    # Students, under what the instructor should know of them.
    lists: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


def gather_feedback(folder: ClassFolder, results: list[Result]) -> Feedback:
    """The results are of one lesson."""
    origins = [result.origin for result in results if _came_in_the_download(result.origin)]
    addressees, sources = Counter(o.lms_id for o in origins), Counter(o.lms for o in origins)
    feedback, names = Feedback(max(sources, key=sources.__getitem__, default="")), set[str]()
    participants = read_facts(folder, results[0].record.lesson).participants
    for result in results:
        record, origin = result.record, result.origin
        owner = participants.get(origin.key, result.student)
        if Hold.SUPERSEDED in record.holds:
            feedback.lists[f"Left out. {SUPERSEDED}"].append(result.student)
            continue
        if result.is_deleted:
            feedback.lists["Left out. The work is no longer in submitted/"].append(result.student)
            continue
        if record.holds:
            feedback.lists[f"Held back: {record.holds[0]}"].append(result.student)
            feedback.held_back += 1
            continue
        try:
            if origin.lms != feedback.lms or not _came_in_the_download(origin):
                raise Undeliverable("the work didn't come in this assignment's download")
            if addressees[origin.lms_id] > 1:
                raise Undeliverable("several submissions have the same number in the LMS")
            if origin.lms == "moodle" and owner != result.student:
                raise Undeliverable(SHARED_NUMBER)
            name = NAMES[origin.lms](origin)
            feedback.upload[name] = _content(folder, result, PurePath(name).suffix)
        except Undeliverable as cause:
            feedback.by_hand[_own_name(result, names)] = _content(folder, result, ".html")
            if feedback.lms:
                feedback.lists[f"To send yourself: {cause}"].append(result.student)
    return feedback


def _came_in_the_download(origin: Origin) -> bool:
    """Otherwise the LMS's numbers, if there are any, are from another assignment."""
    return origin.lms in NAMES and not origin.stray and bool(origin.name or origin.serial)


def _content(folder: ClassFolder, result: Result, suffix: str) -> bytes:
    render = feedback_notebook if suffix == ".ipynb" else page_to_send
    content = render(folder, result.record).encode(errors="replace")
    return zipped({"feedback.html": content}) if suffix == ".zip" else content


def _own_name(result: Result, taken: set[str]) -> str:
    """Unique even where the case of letters counts for nothing."""
    stem = safe_name(f"{result.student}_{result.record.lesson}", 150)
    while stem.casefold() in taken:
        stem += "_"
    taken.add(stem.casefold())
    return f"{stem}.html"


def _canvas_name(origin: Origin) -> str:
    """Canvas takes the name's first two numbers as the student's and their upload's.

    The student sees the file under their upload's name, so it has to be of the same kind.
    """
    if not origin.serial:
        raise Undeliverable("no file was uploaded to Canvas" if origin.file_name else TAKE_IN_AGAIN)
    suffix = PurePath(origin.file_name.lower()).suffix
    if suffix in ("", ".json", ".txt"):
        suffix = ".ipynb"
    if suffix not in (".ipynb", ".zip", ".html"):
        raise Undeliverable(f"Canvas would show it under the name of their {suffix} file")
    name = re.sub(r"[\W_]", "", origin.name)
    name = "student" if re.fullmatch(r"(?i)\d*|anon|late", name) else name
    who = origin.key if origin.key.startswith(ANONYMOUS) else f"{name}_{origin.key}"
    return f"{who}_{origin.serial}_feedback{suffix}"


def _moodle_name(origin: Origin) -> str:
    """Moodle takes what follows the first underscore as the participant's or the group's number."""
    if not origin.key:
        raise Undeliverable("Moodle has no number for those who are in no group")
    name = safe_name(origin.name).replace("_", " ").strip() or "student"
    return f"{name}_{origin.key}_assignsubmission_file/feedback.html"


def _brightspace_name(origin: Origin) -> str:
    if not origin.attempt:
        raise Undeliverable(TAKE_IN_AGAIN)
    return f"{origin.attempt}/feedback.html"


NAMES: dict[str, Callable[[Origin], str]] = {
    "canvas": _canvas_name,
    "moodle": _moodle_name,
    "brightspace": _brightspace_name,
}
