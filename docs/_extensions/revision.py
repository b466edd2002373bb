"""The revision page and the glossary, both gathered from the lessons' sources."""

import re
from dataclasses import dataclass
from pathlib import Path

from myst_parser.mdit_to_docutils.base import default_slugify
from sphinx.errors import ExtensionError

from autograder.authoring.source import read_glossary, read_source, without_spoilers

HEADING = re.compile(r"^#{1,3} (.+)$", re.MULTILINE)
FORMULA = re.compile(r"^\$\$.+?\$\$$", re.MULTILINE | re.DOTALL)
CLOSING_WORDS = re.compile(r"(\n\n[A-Z].*)+\Z")  # the paragraphs that lead on to the next lesson


@dataclass(frozen=True)
class Section:
    title: str
    address: str
    text: str


def sections(source: Path) -> list[Section]:
    """The first has the lesson's title."""
    cells = without_spoilers(read_source(source)).cells
    prose = [c.source for c in cells if c.cell_type == "markdown" and "nbgrader" not in c.metadata]
    _, *parts = HEADING.split(re.sub(r"```.*?```", "", "\n\n".join(prose), flags=re.DOTALL))
    return [
        Section(title, f"{source.stem}.ipynb#{default_slugify(title)}", text)
        for title, text in zip(parts[::2], parts[1::2], strict=True)
    ]


def revision_page(sources: list[Path]) -> str:
    parts = ["# Revision", "Each lesson's recap and formulas, on one page that prints well."]
    for source in sources:
        opening, *rest = sections(source)
        (recap,) = [section for section in rest if section.title == "Recap"]
        parts += [f"## {opening.title}", CLOSING_WORDS.sub("", recap.text.strip())]
        for section in rest[: rest.index(recap)]:
            if formulas := FORMULA.findall(section.text):
                parts += [f"[{section.title}]({section.address})", *formulas]
    return "\n\n".join(parts) + "\n"


def glossary_page(sources: list[Path]) -> str:
    entries = []
    for source in sources:
        lesson, number = sections(source), int(source.stem.split("_")[0])
        for term, meaning in read_glossary(source).items():
            section = _teaching(term, lesson)
            entries.append(f"{term}\n  {meaning} See [lesson {number}]({section.address}).")
    return "# Glossary\n\n```{glossary}\n:sorted:\n\n" + "\n\n".join(entries) + "\n```\n"


def _teaching(term: str, lesson: list[Section]) -> Section:
    """The first section with the term in bold. The opening only promises what is to come."""
    bold = re.compile(rf"\*\*{re.escape(term)}(e?s)?\*\*", re.IGNORECASE)
    for section in *lesson[1:], lesson[0]:
        if section.title != "Recap" and bold.search(section.text):
            return section
    raise ExtensionError(f"{lesson[0].title} has {term!r} in its glossary, but nowhere in bold.")
