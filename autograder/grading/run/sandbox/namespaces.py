"""A private view of processes, mounts and the network for each submission."""

import fcntl
import os
import socket
import struct
import sys
from pathlib import Path

from autograder.grading.run import limits
from autograder.grading.run.sandbox.libc import call

MOUNTS, IPC, USER, PIDS, NETWORK = 0x20000, 0x8000000, 0x10000000, 0x20000000, 0x40000000
MOUNT_SETATTR, AT_FDCWD, AT_RECURSIVE, READ_ONLY, PRIVATE = 442, -100, 0x8000, 1, 0x40000
SIOCSIFFLAGS, INTERFACE_UP = 0x8914, 1
# Covered by a private tmpfs. It exists on every Linux, and Python's semaphores live there.
SCRATCH = Path("/dev/shm")


def become_init() -> None:
    """Go on as process 1 of a new namespace: when it ends, Linux ends all that it started."""
    user, group = os.geteuid(), os.getegid()
    call("unshare", USER | PIDS)
    Path("/proc/self/setgroups").write_bytes(b"deny")
    Path("/proc/self/uid_map").write_bytes(b"1000 %d 1" % user)
    Path("/proc/self/gid_map").write_bytes(b"1000 %d 1" % group)
    if os.fork():
        sys.exit(os.waitstatus_to_exitcode(os.wait()[1]))


def fork_alone() -> int:
    """Fork a child that can see, and so signal, no other process."""
    own = os.open("/proc/self/ns/pid", os.O_RDONLY)
    call("unshare", PIDS)
    child = os.fork()
    if child:
        call("setns", own, PIDS)
    else:
        os.setsid()
    os.close(own)
    return child


def isolate() -> None:
    """Leave only a loopback of one's own, read-only mounts and an empty scratch folder."""
    call("unshare", MOUNTS | IPC | NETWORK)
    attributes = struct.pack("4Q", READ_ONLY, 0, PRIVATE, 0)
    call("syscall", MOUNT_SETATTR, AT_FDCWD, b"/", AT_RECURSIVE, attributes, len(attributes))
    options = b"size=%d,nr_inodes=4096" % limits.SCRATCH_BYTES
    call("mount", b"tmpfs", bytes(SCRATCH), b"tmpfs", 0, options)
    with socket.socket() as handle:
        fcntl.ioctl(handle, SIOCSIFFLAGS, struct.pack("16sh22x", b"lo", INTERFACE_UP))
