"""Keep nnetsauce from changing the settings of the notebook around it."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pandas as pd

PANDAS_OPTIONS = ("display.precision", "display.float_format")


@contextmanager
def keep_settings() -> Iterator[None]:
    """Afterwards, put back the warning filters, pandas' number format and NumPy's random state.

    Importing nnetsauce changes the first two, and fitting its models changes the third.
    """
    random_state = np.random.get_state()
    options = [part for name in PANDAS_OPTIONS for part in (name, pd.get_option(name))]
    with warnings.catch_warnings(), pd.option_context(*options):
        # nnetsauce makes one of these as it loads. A learner can do nothing about it.
        warnings.filterwarnings("ignore", ".*PassiveAggressive", FutureWarning)
        try:
            yield
        finally:
            np.random.set_state(random_state)
