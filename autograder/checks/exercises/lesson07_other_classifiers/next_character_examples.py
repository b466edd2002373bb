"""The check for `next_character_examples`."""

import ast
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.random import Generator

from autograder.checks.comparing import same
from autograder.checks.model import Attempt, Case, Exercise, Mistake
from autograder.checks.random_inputs import class_names
from autograder.checks.source import Source


def _text_case(text: str, width: int, about: str = "", name: str = "") -> Case:
    windows = sliding_window_view(list(text), width + 1)
    expected = {"contexts": list(map("".join, windows[:, :-1])), "targets": list(windows[:, -1])}
    return Case({"text": text, "width": width}, expected, about=about, name=name)


def _text_cases(rng: Generator) -> Iterator[Case]:
    a, b, c = class_names(rng, 3)
    yield _text_case(f"{a}!", 2)
    yield _text_case(f"{b}, {c}?", 4)
    yield _text_case(f"{a} and {c}.", 1, name="sentence")
    yield _text_case(f"{c}.", len(c), "the text is just one character longer than the width")
    yield _text_case(f" {b} {b} {b.upper()}  ", 3, "the text has repeats, capitals and end spaces")


def _kept(part: slice) -> Callable[[Case], Any]:
    return lambda case: {name: values[part] for name, values in case.expected.items()}


def _stepping(extra: int) -> Callable[[Case], Any]:
    return lambda case: _kept(np.s_[:: case["width"] + extra])(case)


def _with(**changes: Callable[[Case], Any]) -> Callable[[Case], Any]:
    return lambda case: case.expected | {part: make(case) for part, make in changes.items()}


def _starts(case: Case) -> range:
    return range(len(case.expected["targets"]))


def _whole_windows(case: Case) -> list[str]:
    return list(np.char.add(*case.expected.values()))


def _is_pairs(attempt: Attempt) -> bool:
    return same(attempt.value, np.transpose(list(attempt.case.expected.values())))


def _every_few(stride: int, lower: bool, case: Case) -> dict[str, Any]:
    text = case["text"].lower() if lower else case["text"]
    return _kept(np.s_[::stride])(_text_case(text, case["width"]))


_OFF_THE_END = (
    "runs_off_the_end",
    "runs past the end of the text",
    "You reach past the end of the text. The last target is the text's last character: "
    "check where your loop stops, and which position the target comes from.",
)


def _ending_at_target(case: Case) -> dict[str, Any]:
    contexts = [*case.expected["contexts"], _whole_windows(case)[-1][1:]]
    return {"contexts": contexts, "targets": [context[-1] for context in contexts]}


def _picks_a_character(source: Source) -> ast.AST | None:
    """From the text itself, as running past the end of a context is another mistake."""
    picks = (node for node in source.find_all("text[_]") if isinstance(node, ast.Subscript))
    return next((node for node in picks if not isinstance(node.slice, ast.Slice)), None)


NEXT_CHARACTER_EXAMPLES = Exercise(
    "next_character_examples",
    _text_cases,
    hints=[
        'Work through "parcel" by hand. At which positions do its contexts start? At which '
        "position is each one's target?",
        "Loop over the start positions. A context is a slice of `width` characters from there, "
        "and its target is the character at the position where that slice stops.",
        'The last `width` positions can\'t be starts, as nothing would follow: "parcel" has 6 '
        "characters and gives 6 - 3 examples. Append to two lists, and return both.",
    ],
    example=_text_case("parcel", 3),
    probe=f"{__package__}.next_character_examples_probe:unpacking",
    mistakes=[
        Mistake(
            "lists_swapped",
            "targets and contexts swapped",
            "You return the targets first. The contexts come first, then the targets.",
            gives=_with(
                contexts=lambda c: c.expected["targets"], targets=lambda c: c.expected["contexts"]
            ),
        ),
        Mistake(
            "list_of_pairs",
            "a list of pairs",
            "You return a (context, target) pair for each example. Return two lists instead: all "
            "the contexts, and all the targets.",
            malformed=_is_pairs,
            on=["sentence"],
        ),
        Mistake(
            "target_in_context",
            "the target is inside its context",
            "Each context ends with its own target, so a model would only have to copy it. A "
            "slice stops just before its end position, and the target is at that position.",
            gives=[
                _with(targets=lambda case: [piece[-1] for piece in case.expected["contexts"]]),
                _with(contexts=_whole_windows),
                _ending_at_target,
                _with(contexts=lambda case: [piece[1:] for piece in _whole_windows(case)]),
            ],
        ),
        Mistake(
            "target_too_far",
            "the target is one character too far",
            "Each target skips a character. A slice stops just before its end position, so the "
            "next character is at that very position.",
            gives=lambda case: {
                "contexts": case.expected["contexts"][:-1],
                "targets": case.expected["targets"][1:],
            },
        ),
        Mistake(
            "target_after_start",
            "the target ignores the width",
            "Each target is the character after its context's first. It should be the one after "
            "its last, `width` places on from the start.",
            gives=_with(targets=lambda case: [piece[1] for piece in _whole_windows(case)]),
        ),
        Mistake(
            "target_is_a_window",
            "each target is a whole window",
            "Each target is the next context. It should be just the one character that follows.",
            gives=_with(targets=lambda case: [piece[1:] for piece in _whole_windows(case)]),
        ),
        Mistake(
            "slice_ends_at_width",
            "the slice's end doesn't move",
            "Your contexts shrink, as every slice stops at `width`. A slice's second number "
            "is a position, not a length, so it must move along with the start.",
            gives=_with(contexts=lambda c: [c["text"][i : c["width"]] for i in _starts(c)]),
        ),
        Mistake(
            "contexts_as_lists",
            "contexts are lists of characters",
            "Each context is a list of characters. Keep it as one string.",
            gives=_with(contexts=lambda case: list(map(list, case.expected["contexts"]))),
        ),
        Mistake(
            "contexts_split",
            "each context is split into characters",
            "Your contexts are split into single characters, all in one list. `+=` and `extend` "
            "add a string to a list one character at a time. `append` adds it whole.",
            gives=_with(contexts=lambda case: list("".join(case.expected["contexts"]))),
        ),
        Mistake(
            "short_contexts",
            "contexts one character short",
            "Your contexts are one character short. A slice already leaves out its end position.",
            gives=_with(contexts=lambda case: [piece[:-1] for piece in case.expected["contexts"]]),
        ),
        Mistake(
            "last_example_missing",
            "the last example is missing",
            "Your loop stops one turn early: the text's last character is a target too. "
            "`range(n)` already stops before n.",
            gives=_kept(np.s_[:-1]),
        ),
        Mistake(
            "first_example_missing",
            "the first example is missing",
            "Your loop starts one turn late. The first context starts at position 0.",
            gives=_kept(np.s_[1:]),
        ),
        Mistake(
            "only_one_example",
            "only one example",
            "You return only one example. Every position of the window should give one.",
            gives=[_kept(np.s_[:1]), _kept(np.s_[-1:])],
        ),
        Mistake(
            "window_jumps",
            "the window jumps",
            "Your window jumps several characters at a time. Slide it by just one, so that "
            "every character after the first context is a target.",
            gives=[
                _stepping(0),
                _stepping(1),
                *(partial(_every_few, stride, False) for stride in (2, 3, 5)),
            ],
        ),
        Mistake(*_OFF_THE_END, raises="string index out of range", code=_picks_a_character),
        Mistake(
            *_OFF_THE_END,
            observed=lambda a: (
                a.value["contexts"].size > len(_starts(a.case))
                and a.value["contexts"].flat[len(_starts(a.case))]
                == a.case["text"][-a.case["width"] :]
            ),
        ),
        Mistake(
            "targets_as_string",
            "the targets are one string",
            "Your targets are the right characters, but in one string. Make them a list.",
            gives=_with(targets=lambda case: "".join(case.expected["targets"])),
        ),
        Mistake(
            "text_altered",
            "cleans up the text",
            "You strip or lower-case the text. Use it as it is: spaces and capitals count too.",
            gives=[
                lambda case: _text_case(case["text"].strip(), case["width"]).expected,
                lambda case: _text_case(case["text"].lower(), case["width"]).expected,
                lambda case: _text_case(case["text"].lower().strip(), case["width"]).expected,
            ],
        ),
        Mistake(
            "window_jumps+text_altered",
            "the window jumps, and cleans up the text",
            "Two things are off. Your window jumps several characters at a time, where it "
            "should slide by one. And you lower-case the text, though capitals count too.",
            gives=[partial(_every_few, stride, True) for stride in (2, 3, 5)],
        ),
        Mistake(
            "finds_first_occurrence",
            "searches the text for each context",
            "Where a context occurs again, you give it the target of its first occurrence, which "
            "is the one that `index` and `find` report. Work from the loop's position instead.",
            gives=_with(
                targets=lambda c: [
                    c["text"][c["text"].index(run) + len(run)] for run in c.expected["contexts"]
                ]
            ),
        ),
        Mistake(
            "repeats_dropped",
            "repeated contexts dropped",
            "A context that occurs again is left out. Keep every one: how often a character "
            "follows a context is what the model learns.",
            gives=lambda case: {"contexts": list(dict.fromkeys(case.expected["contexts"]))},
        ),
    ],
)

EXERCISES = [NEXT_CHARACTER_EXAMPLES]
