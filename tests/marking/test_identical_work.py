"""The report lists what can't be chance, and nothing else. The answers are model-written."""

import json

from bs4 import BeautifulSoup

from tests.classroom.making import LESSON, RIGHT

LONG = (
    "Multiplying by two adds a number to itself, and Python does that for whole numbers and for "
    "fractions alike, so the function needs no special case."
)
QUESTION = (
    "Say in a few sentences why your function works for every kind of number that Python has, "
    "and what it would do with a string or a list."
)


def identical(instructor):
    page = BeautifulSoup((instructor.root / "report.html").read_bytes(), "html.parser")
    return {
        (each.summary.text.split(" (")[0], *sorted(link.text for link in each("a")))
        for each in page("details")
        if each.summary.text.startswith("The same")
    }


def test_only_what_cannot_be_chance_is_listed(instructor):
    instructor.edit(lambda source: source["cells"][3].update(source=QUESTION))
    instructor.hand_in("first")
    instructor.grade()
    untouched = json.loads(instructor.folder.release(LESSON).read_bytes())
    work = {"ada": (RIGHT, LONG), "bob": (RIGHT, LONG), "cy": ("pass", LONG.replace(", ", ",\n"))}
    work |= {"di": (RIGHT, "It doubles."), "ed": (f"{RIGHT} ", "It doubles.")}
    work |= {"flo": (RIGHT, f"> **{QUESTION}** Yes."), "gus": ("pass", f"> **{QUESTION}** Yes.")}
    for student, answers in work.items():
        instructor.hand_in(student, instructor.answered(*answers))
    for student in "hal", "ivo":
        instructor.hand_in(student, untouched)
    instructor.grade()
    assert identical(instructor) == {
        ("The same file", "ada", "bob"),
        ("The same answer to why", "ada", "bob", "cy"),
    }
    assert instructor.record("ada").total == instructor.record("di").total
    assert "same" not in instructor.folder.feedback("ada", LESSON).read_text().split("<body")[1]

    instructor.hand_in("cy", instructor.answered("pass", f"Not at all. {LONG}"))
    instructor.grade()
    assert identical(instructor) == {("The same file", "ada", "bob")}
