"""Read the student, the attempt and the file from the names in an LMS's bulk download."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime
from statistics import median

from autograder.grading.intake.entries import Entry, is_clutter
from autograder.grading.intake.reading import Unreadable
from autograder.grading.intake.times import computer_zone, read_time
from autograder.grading.intake.uploads import ANONYMOUS, Sender, Upload, printable

# An entry, the match on one part of its name, and the parts after that one.
Hit = tuple[Entry, re.Match[str], tuple[str, ...]]

MAX_NAME_LENGTH = 500
CANVAS_IDS = r"_(?P<late>LATE_|late_)?(?P<id>[1-9]\d{0,19})_"
CANVAS_FILE = r"(?:(?P<serial>[1-9]\d{0,19})_|(?=(?:text|link)\.html$))(?P<file>.+)"
CANVAS_TAIL = re.compile(CANVAS_IDS + CANVAS_FILE)
CANVAS = re.compile(".*?" + CANVAS_TAIL.pattern)
CANVAS_ANONYMOUS = re.compile(
    rf"(?P<late>LATE_|late_)?(?P<id>{ANONYMOUS}[A-Za-z0-9]{{5}})_{CANVAS_FILE}"
)
# A group's folder has the group's number, and the folder of those in no group has none.
MOODLE = re.compile(r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)")
BLACKBOARD = re.compile(
    r"(?P<who>.+?_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|(?P<receipt>\.txt))?"
)
BRIGHTSPACE = re.compile(
    r"(?P<attempt>(?P<id>\d+)-\d+ - (?P<name>.+?)(?: (?P<number>[A-Za-z]{0,2}\d{5,}) ?| )- "
    r"(?P<date>(?:(?! - ).)*?\d{4}(?:(?! - ).)*?),?\s"
    r"(?P<hour>\d\d?)[:_.h]?(?P<minute>\d\d)(?:\s?(?P<half>[AaPp]\.?[Mm]\.?))?)"
    r"(?:\s?-\s?(?P<file>.+))?"
)


def lms_downloads(entries: list[Entry]) -> list[list[Upload]]:
    """The uploads of each download among the entries; none unless most are named by an LMS."""
    files = [entry for entry in entries if not entry.is_clutter]
    readings = [
        downloads
        for pattern, read in READERS
        if (downloads := [list(read(hits)) for hits in _hits(pattern, entries)])
        and _is_convincing(downloads, files)
    ]
    # One student's own file may be named in another LMS's way.
    return max(readings, key=lambda downloads: sum(map(len, downloads)), default=[])


def _hits(pattern: re.Pattern[str], entries: list[Entry]) -> list[list[Hit]]:
    """The entries that the pattern names, by the folder that holds them."""
    by_wrapper: defaultdict[tuple[str, ...], list[Hit]] = defaultdict(list)
    for entry in entries:
        for depth, part in enumerate(entry.parts):
            if is_clutter((part,)) or len(part) > MAX_NAME_LENGTH:
                break
            if match := pattern.fullmatch(printable(unicodedata.normalize("NFC", part))):
                by_wrapper[entry.parts[:depth]].append((entry, match, entry.parts[depth + 1 :]))
                break
    return list(by_wrapper.values())


def _is_convincing(downloads: list[list[Upload]], files: list[Entry]) -> bool:
    """In a plain folder, too, a student's file may have an LMS's name, or one like it."""
    if any(len({upload.sender for upload in uploads}) > 1 for uploads in downloads):
        named = {upload.entry.parts for uploads in downloads for upload in uploads}
        tops = {parts[0] for parts in named}
        return len(tops) >= len({e.parts[0] for e in files if len(e.parts) > 1} - tops)
    tops = {upload.entry.parts[0] for upload in downloads[0]}
    others = [entry for entry in files if len(entry.parts) > 1 and entry.parts[0] not in tops]
    return len(downloads) == 1 and not others


def _canvas(hits: list[Hit]) -> Iterator[Upload]:
    readings = [_canvas_readings(match.string) for _, match, _ in hits]
    digits = [len(only[0]["serial"]) for only in readings if len(only) == 1 and only[0]["serial"]]
    usual = median(digits) if digits else None

    def doubt(reading: re.Match[str]) -> tuple[bool, float, bool]:
        """Names and files have numbers too, but one download's serials are of one length."""
        misfit = abs(len(reading["serial"] or "") - usual) if usual else 0
        return not reading["late"], misfit, len(reading["id"]) < 3

    for (entry, _, rest), options in zip(hits, readings, strict=True):
        match = min(options, key=doubt)
        name = match.string[: match.start()]
        yield _canvas_upload(entry, match, rest, "" if name == "anon" else name)


def _canvas_anonymous(hits: list[Hit]) -> Iterator[Upload]:
    return (_canvas_upload(*hit, name="") for hit in hits)


def _canvas_upload(entry: Entry, match: re.Match[str], rest: tuple[str, ...], name: str) -> Upload:
    # Canvas adds -1, -2 and so on to the name of a file that is handed in again.
    file = re.sub(r"-\d{1,2}(?=\.\w+$)", "", match["file"])
    return Upload(
        entry,
        Sender("canvas", match["id"], name),
        (file, *rest),
        serial=int(match["serial"] or 0),
        late=bool(match["late"]),
        numbered_name="" if rest or file == match["file"] else match["file"],
    )


def _canvas_readings(name: str) -> list[re.Match[str]]:
    starts = (underscore.start() for underscore in re.finditer("_", name))
    matches = [match for start in starts if (match := CANVAS_TAIL.fullmatch(name, start))]
    first_run = re.compile(r"(_(LATE|late|\d+))*")
    return [m for m in matches if first_run.fullmatch(name, matches[0].start(), m.start())]


def _moodle(hits: list[Hit]) -> Iterator[Upload]:
    for entry, match, rest in hits:
        yield Upload(entry, Sender("moodle", match["id"] or "", _name(match)), _path(match, rest))


def _blackboard(hits: list[Hit]) -> Iterator[Upload]:
    """Both the assignment's title and the user name may hold underscores."""
    senders = {m["who"]: _receipt_sender(entry, m["who"]) for entry, m, _ in hits if m["receipt"]}
    titles = [who.removesuffix(sender.key) for who, sender in senders.items() if sender]
    shared = os.path.commonprefix(titles or [match["who"] for _, match, _ in hits])
    title = shared[: shared.rfind("_") + 1]
    for entry, match, rest in hits:
        who = match["who"]
        user = who.removeprefix(title) if title and who.startswith(title) else who.split("_")[-1]
        sender = senders.get(who) or Sender("blackboard", user)
        time, remark = _utc(match["time"][:10], match["time"][11:].replace("-", ":"))
        receipt = bool(match["receipt"])
        yield Upload(entry, sender, _path(match, rest), time, remark=remark, is_receipt=receipt)


def _receipt_sender(entry: Entry, who: str) -> Sender | None:
    with suppress(Unreadable):
        text = entry.read()[:500].decode("utf-8-sig", errors="replace")
        match = re.match(r".+?: *(?P<name>.*) \((?P<user>.+)\)", text)
        if match and who.endswith(f"_{match['user']}"):
            return Sender("blackboard", match["user"], _name(match))
    return None


def _brightspace(hits: list[Hit]) -> Iterator[Upload]:
    for entry, match, rest in hits:
        half = (match["half"] or "").replace(".", "")
        time, remark = _utc(match["date"], f"{match['hour']}:{match['minute']} {half}")
        sender = Sender("brightspace", match["id"], _name(match))
        yield Upload(
            entry,
            sender,
            _path(match, rest),
            time,
            remark=remark,
            attempt=match["attempt"],
            student_number=match["number"] or "",
        )


def _utc(date: str, clock: str) -> tuple[datetime | None, str]:
    """A download's times name no zone, so they are taken to be in this computer's."""
    if time := read_time(f"{date} {clock}".strip(), computer_zone()):
        return time, ""
    return None, f"the date {date!r} isn't clear, so lateness and the last attempt aren't known"


def _name(match: re.Match[str]) -> str:
    return printable(unicodedata.normalize("NFC", match["name"])).strip()


def _path(match: re.Match[str], rest: tuple[str, ...]) -> tuple[str, ...]:
    return (match["file"], *rest) if match["file"] else rest


# The first wins a tie, so Canvas's pattern, which is the loosest, comes last.
READERS: list[tuple[re.Pattern[str], Callable[[list[Hit]], Iterator[Upload]]]] = [
    (MOODLE, _moodle),
    (BLACKBOARD, _blackboard),
    (BRIGHTSPACE, _brightspace),
    (CANVAS_ANONYMOUS, _canvas_anonymous),
    (CANVAS, _canvas),
]
