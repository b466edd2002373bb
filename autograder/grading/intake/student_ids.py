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
    lessons_of: dict[Sender, set[str]], known: dict[str, dict[str, Sidecar]], zipped: bool
) -> dict[Sender, str]:
    """Ids for one download's senders, given the sidecars of the earlier ones."""
    by_identity, by_moodle_name = {}, defaultdict(set)
    for student, sidecars in known.items():
        for sidecar in sidecars.values():
            by_identity[_identity(sidecar.lms_id, sidecar.name)] = student
            if sidecar.lms_id.startswith("moodle:"):
                by_moodle_name[sidecar.name].add(student)
    namesakes = Counter(sender.name for sender in lessons_of)
    ids = {s: by_identity.get(_identity(s.lms_id, s.name), "") if s.lms else "" for s in lessons_of}
    taken = {_folded(s) for s in known if any(card.lms_id for card in known[s].values())}
    for sender in sorted(lessons_of, key=lambda sender: sender.key):
        if ids[sender]:
            continue
        if not sender.lms and not zipped and printable(sender.key) == sender.key:
            ids[sender] = sender.key
            continue
        # Moodle numbers its participants anew for each assignment, which leaves only the name.
        same_name = by_moodle_name[sender.name] if sender.lms == "moodle" else set()
        if len(same_name) == namesakes[sender.name] == 1:
            (student,) = same_name
            handed_in = {lesson for lesson, sidecar in known[student].items() if not sidecar.stray}
            if not handed_in & lessons_of[sender]:
                ids[sender] = student
                continue
        new = _new_id(sender)
        ids[sender] = _marked(new, sender.lms + sender.key) if _folded(new) in taken else new
        taken.add(_folded(ids[sender]))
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
