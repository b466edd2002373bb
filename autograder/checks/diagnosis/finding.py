"""What a diagnosis comes to."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from autograder.checks.model import RESULT, Attempt, Exercise
from autograder.checks.source import Line


@dataclass(frozen=True)
class Finding:
    id: str | None  # None when the cause isn't known
    label: str  # fixed text, since it is shown for hidden cases too
    message: str
    # The lines where it was seen. With None, they are still to be looked for.
    lines: Sequence[Line] | None = None
    shown: Sequence[Attempt] = ()  # the failures that show it, if not all of them do
    is_match: bool = False  # it rests only on results that are the same as a known mistake's
    needs_example: bool = True  # whether an input and its results help to explain it

    def worded_for(self, exercise: Exercise, part: str = RESULT) -> Self:
        """This finding in the words of the exercise's mistake that is `like` it, if any."""
        key = self.id if part == RESULT else f"{part}:{self.id}"
        for mistake in exercise.mistakes:
            if mistake.like == key:
                words = {"id": mistake.id, "label": mistake.label, "message": mistake.message}
                return replace(self, **words, is_match=True)  # type: ignore[arg-type]
        if part == RESULT:
            return self
        message = f"In `{part}`: {self.message}"
        return replace(self, id=f"{part}_{self.id}", label=f"{part}: {self.label}", message=message)


def seen(id_: str, label: str, message: str, *lines: Line | None) -> Finding:
    """A fault that the code shows by itself, with no need of an example."""
    return Finding(id_, label, message, [line for line in lines if line], needs_example=False)
