"""Read wrong answers whose faulty lines are marked, and right ones, headed "---- right"."""

import re
from dataclasses import dataclass
from pathlib import Path

from autograder.checks.catalogue import oracles
from tests.answers import Answer

FILE = Path(__file__).with_name("marked_answers.txt")
MARK = "  # <-"
PRELUDE = """
import math
import pandas as pd
from scipy.special import log_softmax, rel_entr, softmax
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
"""


@dataclass(frozen=True)
class Marked:
    answer: Answer
    faulty: frozenset[int]
    heading: str

    def ids(self, word):
        """Those that follow "is" or "not" in the heading."""
        return set(re.findall(rf"\b{word} (\w+)", self.heading))


def marked_answers(path=FILE):
    text = Path(path).read_text(encoding="utf-8")
    for heading, cell in re.findall(r"(?ms)^----([^\n]*)\n(.*?)(?=^----|\Z)", text):
        faulty = {n for n, line in enumerate(cell.splitlines(), 1) if line.endswith(MARK)}
        name = [n for n in re.findall(r"(?m)^def (\w+)", cell) if n in oracles()][-1]
        # What the answer takes from its lesson, such as an import or an earlier exercise.
        prelude = PRELUDE + oracles()[name].answer.setting(cell)
        answer = Answer(
            name, cell.replace(MARK, ""), heading.split()[:1] == ["right"], prelude=prelude
        )
        yield Marked(answer, frozenset(faulty), heading)
