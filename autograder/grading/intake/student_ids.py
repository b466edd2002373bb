"""Give each sender an id: safe as a folder's name, apart from namesakes, the same every week."""

import hashlib
import re
import unicodedata
from collections import Counter, defaultdict

from autograder.grading.intake.sidecars import Sidecar
from autograder.grading.intake.uploads import Sender, printable

MAX_LENGTH = 60
UNSAFE_ON_WINDOWS = re.compile(
    r'(?i)[<>:"/\\|?*]|^[. ]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)|^$'
)


def student_ids(
    senders: list[Sender], lesson: str, known: dict[str, dict[str, Sidecar]], zipped: bool
) -> dict[Sender, str]:
    """Ids for the senders of one lesson's download, given the sidecars of the earlier ones."""
    by_identity, by_moodle_name = {}, defaultdict(set)
    for student, sidecars in known.items():
        for sidecar in sidecars.values():
            by_identity[_identity(sidecar.lms_id, sidecar.name)] = student
            if sidecar.lms_id.startswith("moodle:"):
                by_moodle_name[sidecar.name].add(student)
    namesakes = Counter(sender.name for sender in senders)

    def earlier_id(sender: Sender) -> str | None:
        if sender.lms and (student := by_identity.get(_identity(sender.lms_id, sender.name))):
            return student
        # Moodle numbers its participants anew for each assignment, which leaves only the name.
        same_name = by_moodle_name[sender.name] if sender.lms == "moodle" else set()
        if len(same_name) == namesakes[sender.name] == 1:
            (student,) = same_name
            if lesson not in known[student] or known[student][lesson].stray:
                return student
        return None

    of_an_lms = {_folded(student) for (lms_id, _), student in by_identity.items() if lms_id}
    ids, given = {}, set()
    for sender in sorted(senders, key=lambda sender: (sender.key, sender.name)):
        # Formgrader writes an id into its page raw.
        plain = printable(sender.key) == sender.key and not re.search(r'[<>"\\]', sender.key)
        if not sender.lms and not zipped and plain:
            ids[sender] = sender.key
        elif earlier := earlier_id(sender):
            ids[sender] = earlier
        else:
            new = _new_id(sender)
            apart = _marked(new, sender.lms_id + sender.key + sender.name)
            taken = _folded(new) in given or bool(sender.lms) and _folded(new) in of_an_lms
            ids[sender] = apart if taken or apart in known else new
        given.add(_folded(ids[sender]))
    return ids


def safe_name(text: str) -> str:
    """The text, or the nearest name that every file system takes."""
    return UNSAFE_ON_WINDOWS.sub("_", printable(text)[:MAX_LENGTH])


def _identity(lms_id: str, name: str) -> tuple[str, str]:
    return lms_id, name if lms_id.startswith("moodle:") else ""


def _new_id(sender: Sender) -> str:
    if sender.lms in ("", "blackboard"):
        name = safe_name(sender.key)
        return name if name == sender.key else _marked(name, sender.key)
    words = re.findall(r"[^\W_]+", sender.name[: MAX_LENGTH - 20]) or ["student"]
    return "_".join([*words, sender.key[:20]])


def _marked(name: str, original: str) -> str:
    return f"{name}_{hashlib.sha256(ascii(original).encode()).hexdigest()[:6]}"


def _folded(name: str) -> str:
    """As macOS and Windows compare the names of folders."""
    return unicodedata.normalize("NFC", name).casefold()
