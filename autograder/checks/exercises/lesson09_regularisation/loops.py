"""The inputs that this lesson's training loops share."""

from autograder.checks.inputs import Arguments, Draw

TOLERANCE = 5e-5  # room for an epsilon inside the log
# Each case costs several steps, and these tell a training loop nothing new.
NOT_TELLING = ("few_rows", "negative", "positive", "ties", "sorted", "absent_first")


def examples(draw: Draw) -> Arguments:
    """X, Y and a rate so gentle that no probability gets near an epsilon inside the log."""
    X = draw.numbers(draw.n, draw.d)
    rate = draw.rate() / max(1, (X**2).sum(axis=1).max() / 6)
    return {"X": X, "Y": draw.one_hot(draw.n, draw.K), "learning_rate": float(f"{rate:.2g}")}
