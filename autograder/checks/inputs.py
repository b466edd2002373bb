"""Inputs that cover a task's whole range by construction.

An exercise says how to make one input from a `Draw`, and `spread` makes one for each trait in
TRAITS: first a few plain ones, then every odd size and every awkward kind of value.
"""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from autograder.checks.model import BrokenCheck, Case

Arguments = dict[str, Any]
Cases = Iterator[Case]

_NAMES = ["toys", "garden", "books", "shoes", "sport", "music", "food", "tools", "art", "pets"]
_LOOKALIKES = ["toy", "Toy", "toys", "toy cars", "1"]
MOST_TRIES = 500
MANY = 1201  # rows: past the round numbers at which an answer might cut its input short
MANY_ROWS: dict[str, Any] = {"name": "many_rows", "about": "there are many rows"}  # for a Case


class Trait(NamedTuple):
    name: str  # of its cases. Several traits may share one
    about: str = ""
    sizes: tuple[int, int, int] | None = None  # n, d and K, if they are what is special
    axes: str = ""  # those of the sizes that an exercise must use for the trait to show
    tables: slice = slice(None)  # which of a draw's tables of numbers have it


_FIRST, _LATER = slice(1), slice(1, None)
TRAITS = (
    # Sizes all differ, so that a factor or a shape shows which of them it came from.
    Trait("plain", sizes=(4, 2, 3)),
    Trait("plain", sizes=(5, 6, 4)),
    Trait("plain", sizes=(11, 3, 2)),
    Trait("one_row", "there is only one row", (1, 2, 3), "n"),
    Trait("few_rows", "there are fewer rows than classes", (2, 3, 4), "nK"),
    Trait("one_feature", "there is only one feature", (3, 1, 2), "d"),
    Trait("square", "all the sizes are equal", (3, 3, 3)),
    Trait("whole", "the numbers are integers"),
    Trait("whole", "some of the numbers are integers", tables=_FIRST),
    Trait("whole", "some of the numbers are integers", tables=_LATER),
    Trait("zeros", "some values are 0"),
    Trait("all_zero", "a whole table is 0", tables=_FIRST),
    Trait("all_zero", "a whole table is 0", tables=_LATER),
    Trait("ones", "some columns are all ones", (5, 4, 3), "d", _FIRST),
    Trait("negative", "the numbers are all below 0"),
    Trait("positive", "the numbers are all above 0"),
    Trait("ties", "some values are equal"),
    Trait("repeats", "some rows are alike"),
    Trait("tiny", "some numbers are very small"),
    Trait("huge", "some numbers are very large"),
    Trait("long", "the numbers have many decimals"),
    Trait("certain", "every probability is 0 or 1"),
    Trait("absent", "the last class has no examples"),
    Trait("absent_first", "the first class has no examples"),
    Trait("one_class", "every example is of one class"),
    Trait("sorted", "the examples are in order of class"),
    Trait("integer_labels", "the labels are integers"),
    Trait("shuffled_integers", "the labels are integers, but not in order"),
    Trait("lookalikes", "the labels are much alike"),
    Trait("many_classes", "there are many classes", (14, 2, 12), "K"),
    Trait("many_features", "there are many features", (3, 33, 2), "d"),
    Trait(**MANY_ROWS, sizes=(MANY, 2, 3), axes="n"),
)


class Draw:
    """Makes the arguments of one case. n is the rows, d the features and K the classes."""

    def __init__(self, rng: np.random.Generator, trait: Trait) -> None:
        self.rng, self.trait = rng, trait
        self._sizes = dict(zip("ndK", trait.sizes or (4, 2, 3), strict=True))
        self._asked = False
        self._tables = 0

    @cached_property
    def n(self) -> int:
        return self._sizes["n"]

    @cached_property
    def d(self) -> int:
        return self._sizes["d"]

    @cached_property
    def K(self) -> int:
        return self._sizes["K"]

    @property
    def shows_trait(self) -> bool:
        """Whether what was drawn so far has the trait."""
        uses_sizes = all(axis in vars(self) for axis in self.trait.axes)
        return self._asked or (self.trait.sizes is not None and uses_sizes)

    def has(self, *traits: str) -> bool:
        """Whether this draw has one of the traits. Whoever asks must then build it in."""
        self._asked |= self.trait.name in traits
        return self.trait.name in traits

    def numbers(self, *shape: int) -> np.ndarray:
        """Any real numbers. Plain ones have one decimal, both signs and sizes from 0.3 to 2.5."""
        signs = self.rng.permutation(np.resize([1, -1], np.prod(shape))).reshape(shape)
        values = signs * self.rng.integers(3, 26, shape) / 10
        self._tables += 1
        if self._tables - 1 not in range(self._tables)[self.trait.tables]:
            return values
        if self.has("whole"):
            return signs * self.rng.integers(1, 5, shape)
        if self.has("zeros"):
            values[0] = values.flat[-1] = 0
        elif shape == (self._sizes["n"], self._sizes["d"]) and self.has("ones"):
            values[:, [0, -1]] = 1
        elif self.has("all_zero"):
            values[:] = 0
        elif self.has("negative", "positive"):
            values = abs(values) if self.has("positive") else -abs(values)
        elif self.has("ties"):  # halves, so that sums of them tie exactly too
            values = np.round(values * 2) / 2
            values[..., 0] = values[..., -1] = values.max(axis=-1)
        elif self.has("tiny", "huge"):
            values = np.round(values * (1e-3 if self.has("tiny") else 1e3), 4)
        elif self.has("long"):
            values += self.rng.uniform(-0.05, 0.05, shape)
        return self._repeated(values)

    def rate(self, low: float = 0.15, high: float = 0.45) -> float:
        """A setting above 0, such as a learning rate. Plain ones lie between low and high."""
        if self.trait.tables == slice(None) and self.has("whole"):
            return max(1, int(high))
        value = round(float(self.rng.uniform(low, high)), 6 if self.has("long") else 2)
        return round(value / 100, 4) if self.has("tiny") else value

    def seed(self) -> int:
        return 0 if self.has("zeros") else int(self.rng.integers(1, 1000))

    def probabilities(self, n: int, K: int) -> np.ndarray:
        """Rows that add up to 1. Plain ones are short, above 0, and all different within a row."""
        if self.has("certain"):
            return np.identity(K)[self.rng.integers(K, size=n)]
        total = 100 if K < 9 else 1000
        steps = np.arange(1, K + 1) + total // (4 * K)  # added to sorted counts, they part any tie
        spare = self.rng.multinomial(total - steps.sum(), self.rng.dirichlet(np.ones(K), n))
        P = (np.sort(spare) + steps) / total
        if self.has("ties"):  # sixteenths, which are stored exactly
            low = self.rng.integers(1, 3, (n, K - 2)) * 2 / 16
            P = np.column_stack([low, *[(1 - low.sum(axis=1)) / 2] * 2])
        elif self.has("zeros", "tiny"):
            rest = 0 if self.has("zeros") else 1.4e-4
            P[:, -1] += P[:, 0] - rest
            P[:, 0] = rest
        elif self.has("long"):
            P += self.rng.uniform(0, 0.004, (n, K))
            P /= P.sum(axis=1, keepdims=True)
        # The largest takes a turn in each column.
        turns = self.rng.permutation(np.resize(self.rng.permutation(K), n))
        P[:, :-1] = self.rng.permuted(P[:, :-1], axis=1)
        return self._repeated(np.take_along_axis(P, (np.arange(K) - turns[:, None]) % K, axis=1))

    def positions(self, n: int, K: int) -> np.ndarray:
        """A class for each row, from 0 to K - 1. Plain ones take in every class, out of order."""
        present = np.arange(K)[::-1]
        if self.has("absent"):
            present = present[1:]
        elif self.has("absent_first"):
            present = present[:-1]
        elif self.has("one_class"):
            present = present[[K // 2]]
        positions = np.resize(present, n)
        positions[2 * K :] = self.rng.choice([*present, present[0]], max(0, n - 2 * K))
        self.rng.shuffle(positions[1:])
        return np.sort(positions) if self.has("sorted") else self._repeated(positions)

    def one_hot(self, n: int, K: int) -> np.ndarray:
        kind = int if self.trait.tables == slice(None) and self.has("whole") else float
        return np.identity(K, kind)[self.positions(n, K)]

    def classes(self, K: int) -> list[Any]:
        """Names or integers, in neither sorted order nor, given three or more, its reverse."""
        pool: list[Any] = _NAMES if len(_NAMES) >= K else [f"aisle {k}" for k in range(K)]
        if self.has("integer_labels"):
            pool = [-1, *(K + 1 + self.rng.permutation(9 * K)[: K - 1])]
        elif self.has("shuffled_integers"):
            pool = list(range(K))
        elif self.has("lookalikes"):
            pool = _LOOKALIKES[: max(K, 3)]
        names = np.roll(sorted(self.rng.choice(pool, K, replace=False)), 1)
        if K > 3:  # or else sorting them and being off by one would cancel out
            names[[0, 2]] = names[[2, 0]]
        return names.tolist()  # type: ignore[no-any-return]

    def labels(self, classes: list[Any], n: int) -> list[Any]:
        return [classes[k] for k in self.positions(n, len(classes))]

    def counts(self, K: int) -> np.ndarray:
        """A confusion matrix. Plain ones hold no 0, and no row's total is its column's."""
        counts = self.rng.integers(1, 10, (K, K))
        counts[:-1, -1] += 10 * np.arange(1, K)
        counts[np.diag_indices(K)] += self.rng.permutation(K) * 3
        if self.has("zeros"):
            counts[0, 0] = counts[1, 0] = counts[1, 2] = 0
        elif self.has("certain"):
            counts = np.diag(np.diag(counts))
        elif self.has("absent", "absent_first"):
            counts[-1 if self.has("absent") else 0] = 0
        elif self.has("ties"):
            counts[:] = counts[0, 0]
        elif self.has("huge"):
            counts[0] *= 100_003
        elif self.has("tiny"):
            counts = np.identity(K, int) + np.eye(K, k=1, dtype=int)
        return counts

    def columns(self, n: int) -> dict[str, np.ndarray]:
        """A column of each kind, by its kind. Given 30 rows or more, every kind is distinct."""

        def repeating(values: Any, kind: type) -> np.ndarray:
            return self.rng.permutation(np.resize(np.array(values, kind), n))

        decimals = self.rng.permutation(n) * 0.37 + 0.11
        return {
            "decimals": decimals,
            "repeated_decimals": repeating([0.5, 1.25, 4.0], float),
            "decimals_with_blanks": np.where(np.arange(n) % 7 == 3, np.nan, decimals[::-1] * 90),
            "integers": self.rng.permutation(n) * 3 - 20,
            "repeated_integers": repeating([0, 1, 2, 7], int),
            "few_words": repeating(_NAMES[:3], object),
            "many_words": repeating([f"town {k}" for k in range(n // 2)], object),
            "words_with_blanks": repeating([*_NAMES[3:6], np.nan], object),
            "unique_words": repeating([f"note {k}" for k in range(n)], object),
        }

    def _repeated(self, rows: np.ndarray) -> np.ndarray:
        if len(rows) == self._sizes["n"] > 2 and self.has("repeats"):
            rows[1] = rows[-1] = rows[0]
        return rows


def spread(
    rng: np.random.Generator,
    make: Callable[[Draw], Arguments | Case | None],
    without: Collection[str] = (),
    **details: Any,
) -> Cases:
    """A case for each trait that `make` draws on, less those that the task doesn't allow.

    `make` returns the arguments, a whole Case, or None to be given another draw of that trait.
    `details` are fields for every case, such as its quality.
    """
    if unknown := set(without) - {trait.name for trait in TRAITS}:
        raise BrokenCheck(f"`without` lists {min(unknown)!r}, which is not the name of a trait")
    for trait in (trait for trait in TRAITS if trait.name not in without):
        for draw in (Draw(rng, trait) for _ in range(MOST_TRIES)):
            if (made := make(draw)) is not None:
                break
        else:
            raise BrokenCheck(f"no input has the trait {trait.name!r}: list it in `without`")
        if draw.shows_trait:
            case = made if isinstance(made, Case) else Case(made)
            case = replace(case, name=case.name or trait.name, about=case.about or trait.about)
            yield replace(case, **details)


def plain(rng: np.random.Generator) -> Draw:
    """For a case that an exercise builds itself."""
    return Draw(rng, TRAITS[0])


def scores_only(draw: Draw) -> Arguments:
    return {"scores": draw.numbers(draw.n, draw.K)}
