"""Try edits of an answer against its tests and the model answer's results.

Edits are made here and only run in the student's process, which has seen hidden tests by then. All
that is taken from that process is which edits to consider.
"""

import time
from collections.abc import Callable
from itertools import groupby
from typing import Any

from autograder.checks.calling.editing import NUMPY
from autograder.checks.locating.edits import Edit
from autograder.checks.locating.general import TIERS
from autograder.checks.locating.search import find_cure
from autograder.grading.explain.model_results import PROBE_SECONDS, ModelResults
from autograder.grading.explain.pieces import pieces_of
from autograder.grading.explain.questions import Question
from autograder.grading.explain.replaying import Replayer
from autograder.grading.repair.recognise import SubmittedCell

MOST_SECONDS = 0.5  # of processor time, for trying the edits of one answer
LEAST_SECONDS_EACH, SLOWER_THAN_MODEL = 0.002, 5  # an edit that takes longer is given up
MOST_CURES = 4
NEARLY = 0.999  # for passing the tests, but differing from the model answer


class EditTrials:
    def __init__(
        self,
        question: Question,
        replayer: Replayer,
        models: dict[str, ModelResults],
        passes: Callable[[SubmittedCell, str], bool],
    ) -> None:
        self._question, self._replayer = question, replayer
        self._models, self._passes = models, passes
        self._pieces = [piece for cell in question.own_cells[::-1] for piece in pieces_of(cell)]
        self._seconds_each = LEAST_SECONDS_EACH + SLOWER_THAN_MODEL * models[question.name].seconds
        self._started, self._seconds_there = time.thread_time(), 0.0
        self._unedited = 0.0
        self._cures: list[tuple[Edit, SubmittedCell, str]] = []

    def cures(self, model_answers: dict[str, str]) -> list[tuple[Edit, SubmittedCell, str]]:
        """Each edit that was proved, with its cell and that cell's new code."""
        if self._pieces:
            cell = self._pieces[0].cell
            [self._unedited] = self._shares(cell, [self._question.python(cell)])
            if self._unedited < 1:  # or else the trials don't show the fault
                scopes = [piece.scope(n, model_answers) for n, piece in enumerate(self._pieces)]
                find_cure(scopes, self, TIERS)
        return self._cures

    def has_time(self) -> bool:
        seconds = time.thread_time() - self._started + self._seconds_there
        return seconds < MOST_SECONDS and len(self._cures) < MOST_CURES

    def screen(self, edits: list[Edit]) -> list[float]:
        """1 for an edit that seems right, and above 0 for one that gets further than the answer."""
        shares = []
        for cell, group in groupby(edits, lambda edit: self._pieces[edit.place].cell):
            versions = [self._edited(edit) for edit in group]
            for version, share in zip(versions, self._shares(cell, versions), strict=True):
                shares.append(NEARLY if share == 1 and not self._agrees(cell, version) else share)
        return [share if share > self._unedited else 0.0 for share in shares]

    def confirm(self, edit: Edit, nearness: float) -> float:
        if nearness < 1 or len(self._cures) == MOST_CURES:
            return 0
        cell = self._pieces[edit.place].cell
        version = self._edited(edit).replace(NUMPY, "__import__('numpy')")
        if not self._passes(cell, version):
            self._seconds_there += MOST_SECONDS / MOST_CURES
            return 0
        self._cures.append((edit, cell, version))
        return 1

    def _agrees(self, cell: SubmittedCell, version: str) -> bool:
        """An edit of an earlier answer must agree with that answer's model too."""
        names = {self._question.name, cell.origin.grade_id if cell.origin else ""}
        wanted = {
            p: r for n in names & self._models.keys() for p, r in self._models[n].results.items()
        }
        seconds = 2 * PROBE_SECONDS + self._seconds_each
        results = self._ask("results", cell, seconds, version=version, probes=list(wanted))
        return results == list(wanted.values())

    def _edited(self, edit: Edit) -> str:
        return self._pieces[edit.place].cell_with(edit.text)

    def _shares(self, cell: SubmittedCell, versions: list[str]) -> list[float]:
        results = self._ask("try_cells", cell, self._seconds_each, versions=versions)
        shares = [0.0] * len(versions)
        for number, result in enumerate(results[: len(versions)]):
            match result:
                case [float(share), float(seconds)] if 0 <= share <= 1 and seconds >= 0:
                    shares[number] = share
                    self._seconds_there += seconds
        return shares

    def _ask(self, step: str, cell: SubmittedCell, seconds: float, **arguments: Any) -> list[Any]:
        trial = self._question.trial_of(cell)
        return self._replayer.ask_in_secret(step, seconds=seconds, **trial, **arguments)
