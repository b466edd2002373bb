import subprocess
import sys

import numpy as np
import pytest

import lib

# Only a first import has side effects, so this needs a process of its own.
FIRST_USE = """
import copy, random, warnings
import numpy as np, pandas as pd
from sklearn.datasets import load_iris
from sklearn.linear_model import LinearRegression
import lib

def settings():
    options = copy.deepcopy(pd.options.d)
    return list(warnings.filters), options, random.getstate(), str(np.random.get_state())

before = settings()
with lib.keep_settings():
    import nnetsauce
    nnetsauce.MultitaskClassifier(LinearRegression()).fit(*load_iris(return_X_y=True))
    assert settings() != before
assert settings() == before
"""


def test_nnetsauce_loads_and_fits_quietly_and_changes_no_setting():
    done = subprocess.run([sys.executable, "-c", FIRST_USE], capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stderr) == (0, "")


def test_the_random_state_comes_back_after_an_error():
    before = str(np.random.get_state())
    with pytest.raises(ZeroDivisionError), lib.keep_settings():
        np.random.seed(123)
        raise ZeroDivisionError
    assert str(np.random.get_state()) == before
