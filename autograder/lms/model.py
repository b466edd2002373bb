"""What an LMS says of people and their uploads, in terms that are the same for all of them."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Literal, NamedTuple

from autograder.lms.spelling import login_key, printable
from autograder.lms.times import Time

if TYPE_CHECKING:
    from autograder.lms.roster import Roster

TAKE_IN_AGAIN = (
    "the LMS's name for this work wasn't recorded. Run `course grade` on its download again, "
    "which keeps marks and corrections"
)


@dataclass(frozen=True, slots=True)
class Sender:
    """A student, or a group of them."""

    lms: str  # "" in a plain folder
    key: str  # the LMS's number or user name, or the folder's name
    name: str = ""

    @property
    def lms_id(self) -> str:
        return f"{self.lms}:{self.key}" if self.lms else ""


class Hit(NamedTuple):
    """A file of a download, with a part of its path that is named in an LMS's way."""

    match: re.Match[str]
    rest: tuple[str, ...]  # the parts after that one
    read: Callable[[], bytes]  # empty if it can't be read

    @property
    def name(self) -> str:
        return printable(unicodedata.normalize("NFC", self.match["name"])).strip()

    @property
    def path(self) -> tuple[str, ...]:
        return (self.match["file"], *self.rest) if self.match["file"] else self.rest


@dataclass(frozen=True, slots=True)
class FileLabel:
    """What a file's place in a download says about it."""

    sender: Sender
    path: tuple[str, ...]  # the part of the name that the student chose
    time: Time | None = None  # one attempt's files share it
    unclear_time: str = ""  # a time that couldn't be read
    serial: int = 0  # Canvas gives no time, but numbers files as they arrive
    saved: datetime | None = None  # in the ZIP, where nothing else puts attempts in order
    late: bool = False
    is_receipt: bool = False  # written by the LMS or the exchange
    numbered_name: str = ""  # the file's name with the -1 or -2 that Canvas may have added
    attempt: str = ""  # Brightspace's name for the attempt, under which feedback goes back
    student_number: str = ""  # the institution's, which some Brightspace sites add


@dataclass(frozen=True)
class Origin:
    """What is known of a student's last attempt, apart from its files. A correction keeps it."""

    name: str = ""
    lms_id: str = ""
    late: bool = False
    time: Time | None = None
    has_unclear_time: bool = False
    serial: int = 0
    stray: bool = False  # it came in the download of another lesson
    misplaced: bool = False  # and few others in that download sent this lesson too
    file_name: str = ""  # of the upload, under which Canvas shows its feedback
    attempt: str = ""
    student_number: str = ""
    number: int = 1  # among this student's attempts that have been taken in
    arrived: str = ""  # when it was taken in, in UTC
    saved: str = ""  # its date in the ZIP
    earlier_saved: tuple[str, ...] = ()  # those of the attempts before it
    downloads: tuple[str, ...] = ()  # the date of each ZIP file that had it, in UTC and in order

    @property
    def lms(self) -> str:
        return self.lms_id.partition(":")[0]

    @property
    def key(self) -> str:
        return self.lms_id.partition(":")[2]


@dataclass(frozen=True)
class RosterEntry:
    """One person's row in a roster or a file of groups."""

    key: str  # as `login_key` spells it
    name: str = ""
    logins: tuple[str, ...] = ()  # user names, student numbers and e-mail addresses
    group: str = ""
    unlabelled: tuple[str, ...] = ()  # cells under foreign headings, one of which may be the group
    # The rest is from a worksheet, and describes the person's last attempt.
    status: Literal["", "on time", "late", "unclear"] = ""  # "" says nothing of any attempt
    is_draft: bool = False
    is_extended: bool = False
    extended_until: Time | None = None  # at least
    seconds_late: tuple[float, ...] = ()  # at least and at most, by the LMS's own count
    modified: str = ""  # one spelling of its time, even in a language that can't be read
    time: Time | None = None


@dataclass(frozen=True)
class Placement:
    """Whose an upload is, by the keys of the roster's rows."""

    key: str = ""  # the sender's, if the LMS's number for them can be trusted
    group: str = ""  # its name, if the work is a group's
    members: tuple[str, ...] = ()  # of that group, if they are known
    copy_of: str = ""  # the group, if each of its members has been given a copy of its work


class Undeliverable(Exception):
    """The LMS can't take this student's feedback. The text says why."""


def _by_key(uploads: dict[str, Origin], rows: list[RosterEntry]) -> dict[str, Placement]:
    return {student: Placement(login_key(origin.key)) for student, origin in uploads.items()}


@dataclass(frozen=True)
class Lms:
    name: str
    # Each pattern of file names, with what reads one download's files. It gives a label for each.
    file_names: dict[re.Pattern[str], Callable[[list[Hit]], Iterator[FileLabel]]]
    roster: "type[Roster]"
    feedback_name: Callable[[Origin], str] | None = None  # None if it takes no bulk upload
    feedback_advice: str = ""
    # Given one lesson's uploads by student id, and that lesson's rows.
    place: Callable[[dict[str, Origin], list[RosterEntry]], dict[str, Placement]] = _by_key
    lists_senders: bool = True  # its roster has the numbers that its downloads have
