"""The check for `next_character_examples`."""

import numpy as np

from autograder.checks.comparing import same
from autograder.checks.inputs import MANY, Cases, plain
from autograder.checks.model import Attempt, Case, Exercise, Mistake


def _cases(rng: np.random.Generator) -> Cases:
    a, b, c = plain(rng).classes(3)
    yield Case({"text": f"{a}!", "width": 2})
    yield Case({"text": f"{b}, {c}?", "width": 4})
    yield Case({"text": f"{a} and {c}.", "width": 1}, name="sentence")
    for about, text, width in [
        ("the text is just one character longer than the width", f"{c}.", len(c)),
        ("the text has repeats, capitals and end spaces", f" {b} {b}. {b.upper()}  ", 3),
        ("every character is the same", "aaaaa", 2),
        ("the text has digits, accents and line breaks", "\n2 cafés,\t£5\n", 2),
    ]:
        yield Case({"text": text, "width": width}, about=about)
    long = {"text": " ".join(rng.choice([a, b, c], MANY // 4)), "width": 33}
    yield Case(long, name="many_rows", about="the text is long")


def _is_pairs(attempt: Attempt) -> bool:
    return same(attempt.value, np.transpose(list(attempt.case.expected.values())))


_CONTEXT, _TARGET = "text[start : start + width]", "text[start + width]"

NEXT_CHARACTER_EXAMPLES = Exercise(
    "next_character_examples",
    _cases,
    hints=[
        'Work through "parcel" by hand. At which positions do its contexts start? At which '
        "position is each one's target?",
        "Loop over the start positions. A context is a slice of `width` characters from there, "
        "and its target is the character at the position where that slice stops.",
        'The last `width` positions can\'t be starts, as nothing would follow: "parcel" has 6 '
        "characters and gives 6 - 3 examples. Append to two lists, and return both.",
    ],
    example=Case({"text": "parcel", "width": 3}),
    probe=f"{__package__}.next_character_examples_probe:unpacking",
    returns=["contexts", "targets"],
    mistakes=[
        Mistake(
            "list_of_pairs",
            "a list of pairs",
            "You return a (context, target) pair for each example. Which two lists does the task "
            "ask for?",
            malformed=_is_pairs,
            on=["sentence"],
        ),
        Mistake(
            "target_in_context",
            "the target is inside its context",
            "Each context ends with its own target, so a model would only have to copy it. Does a "
            "slice take in its end position?",
            wrong=[{_TARGET: "contexts[-1][-1]"}, {_CONTEXT: "text[start : start + width + 1]"}],
        ),
        Mistake(
            "slice_ends_at_width",
            "the slice's end doesn't move",
            "The contexts shrink, and all stop at position `width`. Is a slice's second number a "
            "length, or a position?",
            wrong={_CONTEXT: "text[start:width]"},
        ),
        Mistake(
            "runs_off_the_end",
            "runs past the end of the text",
            "It reaches past the end of the text. The last target is the text's last character: "
            "where does its context start?",
            raises="string index out of range",
            code=["text[_ + width]", "text[_ + width + 1]"],
        ),
        Mistake(
            "repeats_dropped",
            "repeated contexts dropped",
            "A context that occurs again is left out. How would the model learn how often a "
            "character follows it?",
            gives=lambda case: {"contexts": list(dict.fromkeys(case.expected["contexts"]))},
        ),
    ],
)
