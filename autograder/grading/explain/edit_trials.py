"""Try edits of an answer against its tests and the model answer's results.

Edits are made here and only run in the student's process, which has seen hidden tests by then. All
that is taken from that process is which edits to consider.
"""

import time

from autograder.checks.locating.edits import Edit
from autograder.grading.explain.model_results import PROBES_SECONDS, ModelResults
from autograder.grading.explain.pieces import Piece
from autograder.grading.explain.questions import PlainQuestion
from autograder.grading.explain.replaying import Replayer

MOST_SECONDS = 0.4  # of processor time, for trying the edits of one answer
LEAST_SECONDS_EACH, SLOWER_THAN_MODEL = 0.002, 5  # an edit that takes longer is given up
MOST_CURES = 4
NEARLY = 0.999  # for passing the tests, but differing from the model answer


class EditTrials:
    """The search's `Trials` for a plain question."""

    def __init__(
        self, question: PlainQuestion, pieces: list[Piece], model: ModelResults, replayer: Replayer
    ) -> None:
        self._question, self._pieces = question, pieces
        self._model, self._replayer = model, replayer
        self._seconds_each = LEAST_SECONDS_EACH + SLOWER_THAN_MODEL * model.seconds
        self._deadline = time.thread_time() + MOST_SECONDS
        self._cures = 0
        unedited = pieces[0].version(pieces[0].definition.text)
        self._unedited = max(self._shares([unedited]), default=1.0)

    def has_time(self) -> bool:
        """Whether to go on. There is no point if the unedited answer passes the trials."""
        is_open = self._unedited < 1 and self._cures < MOST_CURES
        return is_open and time.thread_time() < self._deadline

    def screen(self, edits: list[Edit]) -> list[float]:
        versions = [self._pieces[edit.place].version(edit.text) for edit in edits]
        tried = zip(versions, self._shares(versions), strict=False)
        shares = (NEARLY if share == 1 and not self._agrees(v) else share for v, share in tried)
        return [share if share > self._unedited else 0.0 for share in shares]

    def confirm(self, edit: Edit, nearness: float) -> float:
        self._cures += nearness == 1
        return float(nearness == 1)

    def _shares(self, versions: list[tuple[int, str]]) -> list[float]:
        left = self._deadline - time.thread_time()
        shares, seconds = self._replayer.shares(self._question, versions, self._seconds_each, left)
        self._deadline -= seconds
        return shares

    def _agrees(self, version: tuple[int, str]) -> bool:
        wanted, started = self._model.results, time.monotonic()
        seconds = SLOWER_THAN_MODEL * PROBES_SECONDS + self._seconds_each
        results = self._replayer.results(self._question, version, len(wanted), seconds)
        self._deadline -= min(time.monotonic() - started, PROBES_SECONDS)
        pairs = zip(wanted, results, strict=False)
        return len(results) >= len(wanted) and all(a in (None, b) for a, b in pairs)
