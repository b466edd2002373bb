"""What a diagnosis comes to."""

from dataclasses import dataclass, replace
from typing import Self

from autograder.checks.model import RESULT, Attempt, Exercise, Mistake, combined


@dataclass(frozen=True)
class Finding:
    id: str | None  # None when the cause isn't known
    label: str  # fixed text, since it is shown for hidden cases too
    message: str
    where: str = ""  # the learner's own lines, with what there is to say about them
    needs_line: bool = False  # whether it rests on results alone, so that a repair could add a line
    evidence: bool = True  # whether an input and its results help to explain it
    fitted: bool = False  # whether it rests on a constant read from the results
    shown: Attempt | None = None  # if not the smallest failure

    @classmethod
    def of(cls, mistake: Mistake) -> Self:
        return cls(mistake.id, mistake.label, mistake.message, needs_line=True)

    def worded_for(self, exercise: Exercise, part: str = RESULT) -> Self:
        """This general finding as the exercise puts it."""
        key = self.id if part == RESULT else f"{part}:{self.id}"
        for mistake in exercise.mistakes:
            if mistake.like == key:
                return replace(self, id=mistake.id, label=mistake.label, message=mistake.message)
        if part == RESULT:
            return self
        message = f"In `{part}`: {self.message}"
        return replace(self, id=f"{part}_{self.id}", label=f"{part}: {self.label}", message=message)


def together(findings: list[Finding]) -> Finding:
    if len(findings) == 1:
        return findings[0]
    return Finding(*combined([(str(f.id), f.label, f.message) for f in findings]))


def failures(attempts: list[Attempt]) -> list[Attempt]:
    return [attempt for attempt in attempts if not attempt.passed]


def smallest_failure(attempts: list[Attempt]) -> Attempt:
    """Cases come smallest first. An edge case or a clue is shown only if no plainer case failed."""
    return min(
        failures(attempts) or attempts, key=lambda a: (a.case.clue, a.right, bool(a.case.about))
    )
