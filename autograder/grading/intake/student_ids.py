"""Give each sender an id: safe as a folder's name, apart from namesakes, the same every week."""

import hashlib
import re
import sys
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from pathlib import Path

from autograder.grading.intake.folder_names import without_labels
from autograder.grading.intake.intake_records import Origins
from autograder.grading.intake.uploads import Upload
from autograder.lms.canvas import ANONYMOUS
from autograder.lms.model import Origin, Sender
from autograder.lms.moodle import BLIND_NAME
from autograder.lms.people import Mention, People
from autograder.lms.spelling import printable, safe_name


def lms_ids(uploads: list[Upload], lesson: str, known: Origins) -> dict[Sender, str]:
    """Ids for those whom an LMS names in one lesson's download."""
    serials: defaultdict[Sender, set[int]] = defaultdict(set)
    for upload in uploads:
        serials[upload.sender].add(upload.serial)
    earlier = _EarlierStudents(known, lesson, list(serials))
    taken = {_folded(id) for id in known if any(origin.lms for origin in known[id].values())}
    ids: dict[str, str] = {}  # by the LMS's id, which two downloads may give under two names
    for sender in _in_order(serials, known):
        if sender.lms_id not in ids:
            student = earlier.find(sender, serials[sender]) or _unused_id(sender, taken, known)
            ids[sender.lms_id] = student
            taken.add(_folded(student))
    return {sender: ids[sender.lms_id] for sender in serials}


def folder_ids(
    senders: Collection[Sender], known: Origins, submitted: Path, zipped: bool, lesson: str
) -> dict[Sender, list[str]]:
    """The ids that each file or folder without an LMS's name may stand for. There is at least one.

    One that is named after a known student is that student's, as a correction is.
    """
    from_lms, ids, taken = _people_of_an_lms(known), {}, set[str]()
    present = {path.name for path in submitted.glob("*")}
    earlier: defaultdict[str, list[str]] = defaultdict(list)
    for student in sorted(present & known.keys()):
        earlier[without_labels(student)].append(student)
    names = Counter(without_labels(sender.key) for sender in senders)
    for sender in _in_order(senders, known):
        # Two that arrive together, as `Bo Li` and `Bo Li (1)`, may be two students.
        name = without_labels(sender.key)
        fits = from_lms.called(sender.key) or from_lms.called(name)
        named = [p.label for p in fits] or (earlier[name] if name and names[name] == 1 else [])
        # Someone who first came by mail has two ids, and this lesson's work may be under the LMS's.
        holders = [id for id in (sender.key, *named) if lesson in known.get(id, {})]
        has_moved = bool(holders) and sender.key not in holders and not named[1:]
        if named and (sender.key not in present or has_moved):
            ids[sender] = named
        else:
            is_usable = not zipped and _is_usable(sender.key)
            ids[sender] = [sender.key if is_usable else _unused_id(sender, taken, known)]
            taken.add(_folded(ids[sender][0]))
    return ids


def _in_order(senders: Iterable[Sender], known: Origins) -> list[Sender]:
    """Those who have a folder come first, so that a new `Ada` isn't given the folder of `ada`."""
    return sorted(senders, key=lambda sender: (sender.key not in known, sender.key, sender.name))


def _unused_id(sender: Sender, taken: set[str], known: Origins) -> str:
    new = _new_id(sender)
    apart = _marked(new, sender.lms_id + sender.key + sender.name)
    return apart if _folded(new) in taken or apart in known else new


def _people_of_an_lms(known: Origins) -> People:
    """No roster is used, so that a correction means the same before one is given as after."""
    people = People()
    for student, origins in known.items():
        if names := tuple(origin.name for origin in origins.values() if origin.lms):
            people.add([Mention("ids", student, student, names=names)])
    return people


class _EarlierStudents:
    """Recognises a sender among the students whose work has been taken in before."""

    def __init__(self, known: Origins, lesson: str, senders: list[Sender]) -> None:
        self._in_lesson: dict[str, tuple[str, Origin]] = {}  # by the LMS's id
        self._by_serial: defaultdict[int, list[tuple[str, Origin]]] = defaultdict(list)
        self._elsewhere: defaultdict[str, set[str]] = defaultdict(set)  # by what lasts a term
        self._by_id_and_name: dict[tuple[str, str], str] = {}
        for student, origins in known.items():
            for origin in origins.values():
                self._by_id_and_name[origin.lms_id, origin.name] = student
                self._elsewhere[_lasting(origin.lms, origin.key, origin.name)].add(student)
            if (origin := origins.get(lesson, Origin())).lms and not origin.stray:
                self._in_lesson[origin.lms_id] = student, origin
                self._by_serial[origin.serial].append((student, origin))
        self._in_this_lesson = {student for student, _ in self._in_lesson.values()}
        self._old_names = Counter(origin.name for _, origin in self._in_lesson.values())
        self._new_names = Counter(sender.name for sender in senders)

    def find(self, sender: Sender, serials: set[int]) -> str | None:
        if found := self._in_lesson.get(sender.lms_id):
            student, origin = found
            if sender.lms != "moodle" or self._may_be_one_person(origin.name, sender.name):
                return student
        # When Canvas reveals the names of anonymous work, only the files' numbers stay.
        for same_file in (self._by_serial[serial] for serial in serials if serial):
            for student, origin in same_file if len(same_file) == 1 else []:
                if origin.key.startswith(ANONYMOUS) != sender.key.startswith(ANONYMOUS):
                    return student
        students = self._elsewhere[_lasting(sender.lms, sender.key, sender.name)]
        # Someone who was once marked blind has a second id, which names nobody.
        students = {s for s in students if not s.startswith((ANONYMOUS, BLIND_NAME))} or students
        if sender.lms != "moodle":
            return min(students, default=None)
        if sender.name == BLIND_NAME:
            return None
        if same_number := self._by_id_and_name.get((sender.lms_id, sender.name)):
            students = {same_number}
        elif not len(students) == self._new_names[sender.name] == 1:
            return None
        return min(students - self._in_this_lesson, default=None)

    def _may_be_one_person(self, old: str, new: str) -> bool:
        """In any language, the name of those who are marked blind is one that several share."""
        is_blind = BLIND_NAME in (old, new) or self._old_names[old] > 1 or self._new_names[new] > 1
        return is_blind or old == new or bool(set(old.split()) & set(new.split()))


def _is_usable(name: str) -> bool:
    """Whether a name from this computer's own files can be an id as it is."""
    if sys.platform == "win32":  # where a file can be called `con_02.ipynb`, but no folder `con`
        return safe_name(name, len(name)) == name
    # Formgrader writes an id into its page raw.
    return printable(name) == name and not re.search(r'[<>"\\]', name)


def _lasting(lms: str, key: str, name: str) -> str:
    """Moodle numbers its participants anew for each assignment, which leaves only the name."""
    return f"{lms}:{name if lms == 'moodle' else key}"


def _new_id(sender: Sender) -> str:
    if sender.lms in ("", "blackboard") or sender.key.startswith(ANONYMOUS):
        name = safe_name(sender.key)
        return name if name == sender.key else _marked(name, sender.key)
    words = re.findall(r"[^\W_]+", sender.name[:40]) or ["student"]
    return safe_name("_".join(filter(None, [*words, sender.key[:20]])), 70)


def _marked(name: str, original: str) -> str:
    return f"{name}_{hashlib.sha256(ascii(original).encode()).hexdigest()[:6]}"


def _folded(name: str) -> str:
    """As macOS and Windows compare the names of folders."""
    return unicodedata.normalize("NFC", name).casefold()
