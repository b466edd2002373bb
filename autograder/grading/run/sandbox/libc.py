"""Calls into Linux that Python 3.11 has no wrapper for."""

import ctypes
import os

_LIBC = ctypes.CDLL(None, use_errno=True)


def call(function: str, *arguments: int | bytes | None) -> int:
    """Call a C function; bytes are passed as a pointer. Raise OSError if it fails."""
    wide = (ctypes.c_long(a) if isinstance(a, int) else a for a in arguments)
    result: int = getattr(_LIBC, function)(*wide)
    if result < 0:
        number = ctypes.get_errno()
        raise OSError(number, f"{function}({arguments[0]!r}, ...): {os.strerror(number)}")
    return result
