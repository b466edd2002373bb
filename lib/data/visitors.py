"""1,000 synthetic visitors to the shop, placed so that no straight line can fence off home."""

import numpy as np

# A crowd's class, size, and its usual age and price. Home sells both candles and sofas.
CROWDS = (
    ("apparel", 460, (38, 88)),
    ("home", 160, (28, 30)),
    ("home", 160, (50, 150)),
    ("accessories", 220, (56, 38)),
)
SPREAD = (6.5, 15)
WHIMS = 0.2  # the share who buy with no regard for their crowd


def make_visitors() -> tuple[np.ndarray, np.ndarray]:
    """Each visitor's age and the price of the first item they viewed, and what they bought."""
    # Unlike NumPy's newer generators, this one gives the same numbers in every version.
    luck = np.random.RandomState(7)
    X = np.vstack([luck.normal(middle, SPREAD, (size, 2)) for _, size, middle in CROWDS])
    usual = np.array([name for name, size, _ in CROWDS for _ in range(size)])
    labels = np.where(luck.rand(len(X)) < WHIMS, luck.permutation(usual), usual)
    order = luck.permutation(len(X))
    return X[order].round().clip(min=(18, 3)), labels[order]
