"""Turn values into JSON data and back. No behaviour survives, such as a rigged `==`."""

import copy
import numbers
import sys
from binascii import a2b_base64, b2a_base64
from collections import deque
from dataclasses import dataclass
from typing import Any

import numpy as np

MOST_ITEMS = 200_000
_PLAIN = {float, bool, type(None)}
_SCALARS = {*_PLAIN, int, str}


@dataclass(frozen=True)
class Opaque:
    """Stands for a value that has no plain form."""

    kind: str


class _TooBig(Exception):
    pass


def encode(value: Any, readable: bool = False) -> Any:
    """Unless it is to be `readable`, an array of decimals goes as its bytes, which is quicker."""
    try:
        return _Encoder(readable).encode(value)
    except (_TooBig, RecursionError):
        return {"opaque": f"huge {type(value).__name__}"}


class _Encoder:
    def __init__(self, readable: bool) -> None:
        self.room, self.readable = MOST_ITEMS, readable

    def spend(self, items: int) -> None:
        self.room -= items
        if self.room < 0:
            raise _TooBig

    def encode(self, value: Any) -> Any:
        self.spend(1)
        if type(value) in _PLAIN or (type(value) is int and abs(value) < 2**63):
            return value
        if type(value) is np.ndarray:  # the commonest result, so before the slower tests
            return self.array(value)
        if isinstance(value, str):
            self.spend(len(value) // 10)
            return str.__str__(value)  # a plain string, even from a subclass
        if type(value) is list and len(value) > 8 and {*map(type, value)} <= {float, np.float64}:
            return {"list": self.array(value)}
        if isinstance(value, float):
            return float(value)
        if isinstance(value, list | range | deque):
            return list(map(self.encode, value))
        if isinstance(value, bool | np.bool_):
            return bool(value)
        if isinstance(value, numbers.Integral) and abs(int(value)) < 2**63:
            return int(value)
        if isinstance(value, numbers.Number) and not isinstance(value, complex):
            return float(value)  # type: ignore[arg-type]
        if isinstance(value, tuple):
            return {"tuple": [self.encode(item) for item in value]}
        if isinstance(value, set | frozenset):
            return {"set": sorted((self.encode(item) for item in value), key=repr)}
        if isinstance(value, dict):
            return {"dict": [[self.encode(k), self.encode(v)] for k, v in value.items()]}
        if _is(value, "pandas", "DataFrame"):
            columns = [self.array(column) for _, column in value.items()]
            names = list(map(self.encode, value.columns))
            return {"table": columns, "names": names, "index": self.array(value.index)}
        if _is(value, "pandas", "Series"):
            return {"series": self.array(value), "index": self.array(value.index)}
        if _is(value, "scipy.sparse", "sparray") or _is(value, "scipy.sparse", "spmatrix"):
            return self.array(value.toarray())
        if hasattr(type(value), "__array__") or _is(value, "array", "array"):
            return self.array(value)
        return {"opaque": type(value).__name__}

    def array(self, value: Any) -> dict[str, Any]:
        if _is(value, "numpy.ma", "MaskedArray") and value.dtype.kind == "f":
            value = value.filled(np.nan)
        array = np.asarray(value)
        self.spend(array.size)
        kind = array.dtype.kind
        if kind == "f" and not self.readable:
            content = b2a_base64(array.astype("<f8", copy=False).tobytes(), newline=False)
            return {"floats": content.decode(), "shape": list(array.shape)}
        items = (array.astype(float) if kind == "f" else array).ravel().tolist()
        if kind not in "biufU":
            kind, items = "O", list(map(self.encode, items))
        return {"array": items, "shape": list(array.shape), "kind": kind}


def _is(value: Any, module: str, name: str) -> bool:
    """`isinstance`, without paying to import a library that nobody has used."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


_TYPES = {"b": bool, "i": np.int64, "u": np.int64, "f": float, "U": str, "O": object}


def decode(data: Any) -> Any:
    """A fresh value. Data that `encode` didn't make may raise any ordinary exception."""
    if isinstance(data, list):
        return list(data if _SCALARS.issuperset(map(type, data)) else map(decode, data))
    if not isinstance(data, dict):
        return data
    if "floats" in data:  # by far the commonest, and quicker to test for than a pattern
        return np.frombuffer(a2b_base64(data["floats"]), "<f8").astype(float).reshape(data["shape"])
    match data:
        case {"array": list(items), "shape": list(shape), "kind": "O"}:
            return np.fromiter(map(decode, items), object).reshape(shape)
        case {"array": list(items), "shape": list(shape), "kind": kind}:
            return np.array(items, _TYPES[kind]).reshape(shape)
        case {"list": array}:
            return decode(array).tolist()
        case {"tuple": list(items)}:
            return tuple(map(decode, items))
        case {"set": list(items)}:
            return set(map(decode, items))
        case {"dict": list(pairs)}:
            return {decode(key): decode(value) for key, value in pairs}
        case {"table": list(columns), "names": list(names), "index": index}:
            import pandas as pd

            table = pd.DataFrame(dict(enumerate(map(decode, columns))), index=decode(index))
            return table.set_axis(decode(names), axis="columns")
        case {"series": values, "index": index}:
            import pandas as pd

            return pd.Series(decode(values), index=decode(index))
        case {"opaque": str(kind)}:
            return Opaque(kind[:60])
    raise ValueError("not an encoded value")


def is_large(data: Any) -> bool:
    """Whether encoded data is far bigger than the result of a small case."""
    try:
        return len(repr(data)) > 20_000
    except RecursionError:
        return True


def snapshot(value: Any) -> Any:
    """A deep copy of data, to give to `unchanged` later. None for anything else."""
    if type(value) is list and _SCALARS.issuperset(map(type, value)):
        return value[:]
    if type(value) is np.ndarray and value.dtype != object:
        return value.copy()
    is_data = isinstance(value, list | dict) or hasattr(value, "__array__")
    return copy.deepcopy(value) if is_data else None


def unchanged(old: Any, new: Any) -> bool:
    """Whether a value is still like its snapshot."""
    if isinstance(old, np.ndarray) and old.dtype != object and old.shape == new.shape:
        # Adding a nudge and taking it away again can leave the last digit different.
        return old.tobytes() == new.tobytes() or (
            old.dtype.kind == "f" and np.allclose(old, new, 1e-14, 1e-14, True)
        )
    if (_is(old, "pandas", "DataFrame") or _is(old, "pandas", "Series")) and old.equals(new):
        return True
    if isinstance(old, list) and list(map(id, old)) == list(map(id, new)):
        return True  # a copy shares only those items that can't change
    return repr(encode(old)) == repr(encode(new))
