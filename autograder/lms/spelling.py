"""Compare names and titles, which each LMS and each person spells in their own way."""

import re
import unicodedata
from functools import lru_cache

UNPRINTABLE = re.compile(r"[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
UNSAFE_ON_WINDOWS = re.compile(
    r'(?i)[<>:"/\\|?*]|^[. ]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)|^$'
)


@lru_cache(maxsize=4096)
def words(name: str) -> str:
    """One spelling, ` lab 2 `, for `Lab02` and `lab_2`. The outer spaces mark whole words."""
    found = re.findall(r"[^\W\d_]+|\d+", unicodedata.normalize("NFKC", name).lower())
    return f" {' '.join(word.lstrip('0') or '0' for word in found)} "


@lru_cache(maxsize=2**15)
def name_words(name: str) -> tuple[str, ...]:
    """The words of a person's name, without case, accents or punctuation."""
    plain = unicodedata.normalize("NFKD", name).casefold()
    return tuple(re.findall(r"[^\W_]+", re.sub(r"['’\u0300-\u036f]", "", plain)))


def name_key(name: str) -> str:
    """One spelling for `Doe, Jane` and `jane_doe`."""
    return " ".join(sorted(name_words(name)))


def name_keys(name: str) -> list[str]:
    """The `name_key`, and the name run together from each word on, as a file's `doejane` is."""
    parts = name_words(name)
    return [name_key(name), *("".join(parts[i:] + parts[:i]) for i in range(len(parts)))]


def group_key(name: str) -> str:
    """In a download, a group's name lacks the characters that a file's name can't hold."""
    return "".join(name_words(name))


def login_key(login: str) -> str:
    """Brightspace puts # before an id, and a spreadsheet drops a number's zeros or adds some."""
    return re.sub(r"(?<=\d)[.,]0{1,2}$", "", login.strip().casefold().lstrip("#'0"))


def printable(text: str) -> str:
    """The text without what could steer a terminal or fail to be stored."""
    return UNPRINTABLE.sub("\ufffd", text)


def safe_name(text: str, max_length: int = 60) -> str:
    """The text, or the nearest name that every file system takes."""
    return UNSAFE_ON_WINDOWS.sub("_", printable(text)[:max_length])
