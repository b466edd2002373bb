"""The grader's end of a student's process: ask, wait within the limits, and trust nothing."""

import json
import os
import signal
import sys
import threading
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from typing import IO, Any

import psutil

from autograder.grading import limits
from autograder.grading.limits import Limits

TICK = 0.1
WORKING = psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP
WALL_CLOCK_FACTOR = 8  # however busy the processors are, nothing waits longer than this many limits
LIBRARIES_BYTES = 384 * limits.MB


class Stopped(Exception):
    """The student's code didn't come back. The process is gone."""

    mistake, label = "crashed", "stopped Python"

    def __init__(self, cause: str = "made Python exit or crash") -> None:
        super().__init__(cause)  # it follows "This code"
        self.trouble = self.mistake, ""  # a name and a text, like those of an error


class TimedOut(Stopped):
    mistake, label = "timed_out", "ran out of time"

    def __init__(self, seconds: float) -> None:
        super().__init__(f"was stopped by the grader after {seconds:g} seconds")


class EndlessLoop(Stopped):
    """The loop can neither change its condition nor be left, so there was no need to wait."""

    mistake, label = "timed_out", "never finishes"

    def __init__(self, feedback: str = "") -> None:
        super().__init__("has a loop that never ends")
        self.feedback = feedback


class OutOfMemory(Stopped):
    mistake, label = "out_of_memory", "used too much memory"

    def __init__(self, memory_bytes: int) -> None:
        super().__init__(f"needed more than the grader's {memory_bytes // limits.MB} MB of memory")


class OverQuota(Stopped):
    """Files and threads are counted from time to time, so the running line may be innocent."""

    mistake, label = "over_quota", "used too many files or threads"

    def __init__(self, excess: str) -> None:
        super().__init__(f"{limits.EXCESSES[excess]}, which the grader doesn't allow")
        self.trouble = "quota", excess


class StartFailed(Exception):
    """The process never got as far as the student's code."""


@dataclass
class _Request:
    allowed: Limits
    started: float
    used: float = -TICK  # the first tick began before the request did
    stop: Stopped | None = None

    def overrun(self, memory_bytes: int) -> Stopped | None:
        seconds, elapsed = self.allowed.seconds, time.monotonic() - self.started
        if self.used > seconds or elapsed > seconds * WALL_CLOCK_FACTOR:
            return TimedOut(seconds)
        if memory_bytes > self.allowed.memory_bytes + LIBRARIES_BYTES:
            return OutOfMemory(self.allowed.memory_bytes)  # only unconfined code gets this far
        return None


class StudentProcess:
    def __init__(self, incoming: IO[bytes], outgoing: IO[bytes], cleanup: ExitStack) -> None:
        self._incoming, self._outgoing, self._cleanup = incoming, outgoing, cleanup
        self.line: int | None = None  # of the statement that the latest cell had got to
        self.seconds_used = 0.0
        try:
            greeting = json.loads(incoming.readline() or "{}")
        except ConnectionError:
            greeting = {}
        if "pid" not in greeting:
            cleanup.close()
            raise StartFailed(greeting.get("failure", ""))
        self._process = psutil.Process(greeting["pid"])
        self._request: _Request | None = None
        self._changing_request, self._closed = threading.Lock(), threading.Event()
        # The other end may never read or never write. Killing it ends our wait.
        threading.Thread(target=self._watch, daemon=True).start()

    def ask(self, action: str, allowed: Limits, **arguments: Any) -> dict[str, Any]:
        self.line, message = None, json.dumps([action, arguments])
        self._request = request = _Request(allowed, time.monotonic())
        try:
            reply = self._exchange(message)
        except (OSError, ValueError, RecursionError):
            reply = None
        with self._changing_request:
            self._request = None
        if request.stop or not isinstance(reply, dict):
            raise request.stop or Stopped
        if reply.get("spent"):
            raise OutOfMemory(allowed.memory_bytes)
        if "endless" in reply:
            raise EndlessLoop(str(reply["endless"])[:1000])
        if "exceeded" in reply:
            is_known = (excess := str(reply["exceeded"])) in limits.EXCESSES
            raise OverQuota(excess) if is_known else Stopped
        return reply

    def close(self) -> None:
        self._closed.set()
        with suppress(psutil.Error):
            self._kill()
        with suppress(OSError):
            self._cleanup.close()

    def _kill(self) -> None:
        self._process.kill()

    def _exchange(self, message: str) -> Any:
        with suppress(OSError):  # a process that was killed may have left the reason
            self._outgoing.write(message.encode() + b"\n")
            self._outgoing.flush()
        # Before its reply, a cell gives the line number of each statement that it starts.
        while isinstance(reply := json.loads(self._incoming.readline(limits.REPLY_BYTES)), int):
            self.line = reply
        return reply

    def _watch(self) -> None:
        """Charge time spent computing or asleep, but not time spent waiting for a processor."""
        computed, now = None, time.monotonic()
        while not self._closed.wait(TICK):
            before, now = now, time.monotonic()
            with self._changing_request, suppress(psutil.Error), self._process.oneshot():
                earlier, computed = computed, sum(self._process.cpu_times()[:2])
                if earlier is None or (request := self._request) is None:
                    continue
                status = self._status(has_computed=computed > earlier)
                asleep = status not in WORKING
                charge = max(computed - earlier, min(now - before, 2 * TICK) if asleep else 0)
                self.seconds_used += charge
                request.used += charge
                request.stop = request.stop or request.overrun(self._process.memory_info().rss)
                # What a crashed process started may still be holding our pipes open.
                if request.stop or status == psutil.STATUS_ZOMBIE:
                    self._kill()

    def _status(self, has_computed: bool) -> str:
        if psutil.WINDOWS:  # which calls every process running
            return psutil.STATUS_RUNNING if has_computed else psutil.STATUS_SLEEPING
        return self._process.status()


class UnconfinedProcess(StudentProcess):
    def _kill(self) -> None:
        """Unconfined code can start other programs, which would keep our pipes open."""
        family = [*self._process.children(recursive=True), self._process]
        if sys.platform != "win32":  # after a crash, only the group still holds its children
            with suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        for process in family:
            with suppress(psutil.Error):
                process.kill()
