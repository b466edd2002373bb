"""A seccomp filter for what namespaces and Landlock leave open."""

import ctypes
import errno
import platform
import socket
import struct

from autograder.grading.run.sandbox.libc import call

MACHINES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}
# System call numbers, on x86_64 and on aarch64.
CLONE, CLONE3, SOCKET, SOCKETPAIR = (56, 220), (435, 435), (41, 198), (53, 199)
REFUSED = {
    # One process only, so that its limits bound the whole submission.
    "fork": (57, None),
    "vfork": (58, None),
    "execve": (59, 221),
    "execveat": (322, 281),
    "unshare": (272, 97),
    # Memory that the address-space limit doesn't count.
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
    "shmget": (29, 194),
    "semget": (64, 190),
    "msgget": (68, 186),
    # The user's keyring, and ways round this filter.
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    "io_uring_setup": (425, 425),
    "bpf": (321, 280),
}
# Landlock doesn't guard file modes. These do nothing and succeed, so that shutil.copy works.
IGNORED = {"chmod": (90, None), "fchmod": (91, 52), "fchmodat": (268, 53), "fchmodat2": (452, 452)}

LOAD, AND, IF_EQUAL, IF_AT_LEAST, RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
NUMBER, ARCHITECTURE, FIRST_ARGUMENT = 0, 4, 16
ALLOW, FAIL = 0x7FFF0000, 0x50000
CLONE_THREAD, X32_CALLS, EVERY_BIT = 0x10000, 0x40000000, 0xFFFFFFFF
SET_SECCOMP, FILTER_MODE = 22, 2


def install() -> None:
    if platform.machine() not in MACHINES:
        raise OSError(f"there is no system call filter for {platform.machine()}")
    column, architecture = MACHINES[platform.machine()]
    program = [
        _step(LOAD, ARCHITECTURE),
        _step(IF_EQUAL, architecture, then=1),
        _step(RETURN, FAIL | errno.ENOSYS),
        _step(LOAD, NUMBER),
        _step(IF_AT_LEAST, X32_CALLS, otherwise=1),
        _step(RETURN, FAIL | errno.ENOSYS),
        # A filter can't read clone3's flags. On ENOSYS the C library uses clone.
        *_answer(CLONE3[column], errno.ENOSYS),
        *(step for call_ in REFUSED.values() for step in _answer(call_[column], errno.EPERM)),
        *(step for call_ in IGNORED.values() for step in _answer(call_[column], 0)),
        *_only(CLONE[column], argument=0, mask=CLONE_THREAD, value=CLONE_THREAD),
        # Unix sockets reach other programs through the file system; so can a datagram pair.
        *_only(SOCKET[column], argument=0, mask=EVERY_BIT, value=socket.AF_INET),
        *_only(SOCKETPAIR[column], argument=1, mask=0xF, value=socket.SOCK_STREAM),
        _step(RETURN, ALLOW),
    ]
    code = ctypes.create_string_buffer(b"".join(program))
    call("prctl", SET_SECCOMP, FILTER_MODE, struct.pack("HP", len(program), ctypes.addressof(code)))


def _step(operation: int, operand: int, then: int = 0, otherwise: int = 0) -> bytes:
    return struct.pack("HBBI", operation, then, otherwise, operand)


def _answer(number: int | None, error: int) -> list[bytes]:
    if number is None:
        return []
    return [_step(IF_EQUAL, number, otherwise=1), _step(RETURN, FAIL | error)]


def _only(number: int, argument: int, mask: int, value: int) -> list[bytes]:
    return [
        _step(IF_EQUAL, number, otherwise=5),
        _step(LOAD, FIRST_ARGUMENT + 8 * argument),
        _step(AND, mask),
        _step(IF_EQUAL, value, otherwise=1),
        _step(RETURN, ALLOW),
        _step(RETURN, FAIL | errno.EPERM),
    ]
