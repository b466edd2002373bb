"""Tell which version of a lesson a student was given, as its text may have changed since."""

import hashlib
import json
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from autograder.grading.intake.reading import read_notebook
from autograder.grading.model import Notebook
from autograder.lessons import NOTEBOOKS, without_lesson_links

# The lessons as earlier releases of the course had them. scripts/record_editions.py adds to it.
RECORDED = Path(__file__).with_name("editions.json")


@dataclass(frozen=True)
class Edition:
    """One version of a notebook, as it was given to students."""

    texts: frozenset[str]  # the `text_key` of each cell, in its standalone form too
    grade_ids: frozenset[str]

    @classmethod
    def of(cls, notebook: Notebook) -> "Edition":
        labels = (cell["metadata"].get("nbgrader", {}) for cell in notebook["cells"])
        texts = [cell["source"] for cell in notebook["cells"]]
        return cls(
            frozenset(map(text_key, [*texts, *map(without_lesson_links, texts)])),
            frozenset(label["grade_id"] for label in labels if "grade_id" in label),
        )


@lru_cache(1024)
def text_key(source: str) -> str:
    """A short digest of a cell's text, which ignores the spaces that editors add and remove."""
    text = "\n".join(line.rstrip() for line in source.strip("\r\n").splitlines())
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]


def shipped_editions(name: str) -> list[Edition]:
    """Each version of this notebook that has come with the course, oldest first."""
    editions = [
        Edition(frozenset(edition["texts"].split()), frozenset(edition["grade_ids"].split()))
        for edition in _recorded().get(name, {}).values()
    ]
    current = NOTEBOOKS / f"{name}.ipynb"
    return [*editions, Edition.of(read_notebook(current))] if current.exists() else editions


@cache
def _recorded() -> dict[str, dict[str, dict[str, str]]]:
    return json.loads(RECORDED.read_bytes())
