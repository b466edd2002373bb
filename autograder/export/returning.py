"""Pack a lesson's feedback for the bulk upload of the LMS that the work came from.

An LMS delivers a file by the numbers in its name, so a file is given such a name only from what
the LMS itself wrote about that very submission. All other feedback is named for its student, and
is kept out of the ZIP that is uploaded.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import PurePath

from autograder.archive import zipped
from autograder.class_folder import ClassFolder
from autograder.grading.feedback.as_notebook import feedback_notebook
from autograder.grading.feedback.page import page_to_send
from autograder.grading.model import Hold, Record
from autograder.grading.standing.standings import Standings
from autograder.lms.model import Origin, Undeliverable
from autograder.lms.spelling import safe_name
from autograder.lms.systems import SYSTEMS

SHARED_NUMBER = (
    "the group's number is also the number of a student outside it, "
    "to whom some versions of Moodle would give the feedback"
)


@dataclass
class FeedbackPack:
    lms: str  # "" if the work came from none that takes feedback in bulk
    upload: dict[str, bytes] = field(default_factory=dict)
    by_hand: dict[str, bytes] = field(default_factory=dict)
    held_back: int = 0
    # Students, under what the instructor should know of them.
    lists: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


def pack_feedback(folder: ClassFolder, records: list[Record], standings: Standings) -> FeedbackPack:
    """`records` are one lesson's."""
    origins = [own for r in records if _came_in_the_download(own := standings.of(r).origin)]
    addressees, sources = Counter(o.lms_id for o in origins), Counter(o.lms for o in origins)
    pack, names = FeedbackPack(max(sources, key=sources.__getitem__, default="")), set[str]()
    lms = SYSTEMS.get(pack.lms)
    rows = standings.rosters.rows(lms.name, records[0].lesson) if lms and lms.lists_senders else []
    listed = {row.key for row in rows}
    for record in records:
        student, origin = record.student.id, standings.of(record).origin
        if Hold.SUPERSEDED in record.holds or record.is_deleted:
            why = "the work is no longer in submitted/" if record.is_deleted else Hold.SUPERSEDED
            pack.lists[f"Left out: {why}"].append(student)
            continue
        if not record.final:
            pack.lists[f"Held back: {record.held_because}"].append(student)
            pack.held_back += 1
            continue
        if any(note.kind == "attention" for note in record.notes):
            pack.lists["Packed, but worth a look"].append(f"{student}: {record.note}")
        try:
            is_addressed = origin.lms == pack.lms and _came_in_the_download(origin)
            if not (is_addressed and lms and lms.feedback_name):
                raise Undeliverable("the work didn't come in this assignment's download")
            if addressees[origin.lms_id] > 1:
                raise Undeliverable("several submissions have the same number in the LMS")
            if origin.key in listed and origin.key not in standings.roster_keys(record, lms.name):
                raise Undeliverable(SHARED_NUMBER)
            name = lms.feedback_name(origin)
            pack.upload[name] = _content(folder, record, PurePath(name).suffix)
        except Undeliverable as cause:
            pack.by_hand[_own_name(record, names)] = _content(folder, record, ".html")
            if lms:
                pack.lists[f"To send yourself: {cause}"].append(student)
    return pack


def _came_in_the_download(origin: Origin) -> bool:
    """Whether the LMS's numbers for the work are this assignment's, and can address feedback."""
    takes_feedback = origin.lms in SYSTEMS and SYSTEMS[origin.lms].feedback_name
    return bool(takes_feedback and not origin.stray and (origin.name or origin.serial))


def _content(folder: ClassFolder, record: Record, suffix: str) -> bytes:
    render = feedback_notebook if suffix == ".ipynb" else page_to_send
    content = render(folder, record).encode(errors="replace")
    return zipped({"feedback.html": content}) if suffix == ".zip" else content


def _own_name(record: Record, taken: set[str]) -> str:
    """Unique even where the case of letters counts for nothing."""
    stem = safe_name(f"{record.student.id}_{record.lesson}", 150)
    while stem.casefold() in taken:
        stem += "_"
    taken.add(stem.casefold())
    return f"{stem}.html"
