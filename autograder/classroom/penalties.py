"""The late penalty that `course due` names in a class's nbgrader_config.py."""

from math import ceil

from nbgrader.plugins import BasePlugin
from traitlets import Float


class SharePerDay(BasePlugin):
    share = Float(0.1, help="Of the score, for each day or part of a day.").tag(config=True)

    def late_submission_penalty(
        self, student_id: str, score: float, total_seconds_late: float
    ) -> float:
        return min(round(self.share * score * ceil(total_seconds_late / 86400), 6), score)
