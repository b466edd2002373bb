"""Due dates, extensions and penalties, by nbgrader's late-submission plug-in."""

from datetime import datetime, timedelta
from typing import Any

from nbgrader.api import Gradebook
from nbgrader.preprocessors import AssignLatePenalties
from sqlalchemy import update
from traitlets.config import Config

from autograder.grading.gradebook.tables import NOTEBOOKS


class LatePenalties:
    def __init__(self, gradebook: Gradebook, config: Config, due: datetime | None) -> None:
        assigner = AssignLatePenalties(config=config)
        assigner.init_plugin()
        self._gradebook, self._plugin, self._due = gradebook, assigner.plugin_inst, due

    def settle(self, row: Any, score: float) -> tuple[bool, float]:
        """Whether this submission is late, and its penalty, which is stored if it has changed."""
        penalty = None
        if self._due and row.timestamp:
            seconds = (row.timestamp - self._due - (row.extension or timedelta())).total_seconds()
            if late := seconds > 0:
                penalty = self._plugin.late_submission_penalty(row.student_id, score, seconds)
        else:
            late = bool(row.flagged_late) and not row.extension
        penalty = None if penalty is None else min(max(float(penalty), 0.0), score)
        if penalty != row.late_submission_penalty:
            this = update(NOTEBOOKS).where(NOTEBOOKS.c.id == row.id)
            self._gradebook.db.execute(this.values(late_submission_penalty=penalty))
        return late, penalty or 0.0
