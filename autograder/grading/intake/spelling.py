"""Compare names and titles, which each LMS and each person spells in their own way."""

import re
import unicodedata
from functools import lru_cache


@lru_cache(maxsize=4096)
def words(name: str) -> str:
    """One spelling, ` lab 2 `, for `Lab02` and `lab_2`. The outer spaces mark whole words."""
    found = re.findall(r"[^\W\d_]+|\d+", unicodedata.normalize("NFKC", name).lower())
    return f" {' '.join(word.lstrip('0') or '0' for word in found)} "


def name_words(name: str) -> list[str]:
    """A person's, without case, accents or punctuation."""
    plain = unicodedata.normalize("NFKD", name).casefold()
    return re.findall(r"[^\W_]+", re.sub(r"['’\u0300-\u036f]", "", plain))


def name_key(name: str) -> str:
    """The same for `Doe, Jane` and `jane_doe`."""
    return " ".join(sorted(name_words(name)))


def canvas_spellings(name: str) -> list[str]:
    """Canvas runs a name together from the surname on, as in `doejane`. Any word may start it."""
    words = name_words(name)
    return ["".join(words[start:] + words[:start]) for start in range(len(words))]
