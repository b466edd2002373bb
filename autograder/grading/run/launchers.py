"""The two ways to start a student's process."""

import json
import os
import shutil
import socket
import subprocess
import sys
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from platformdirs import user_cache_path

from autograder.errors import CourseError
from autograder.grading.limits import MB, Limits
from autograder.grading.repair.imports import WHOLE_COURSE
from autograder.grading.run.process import StartFailed, StudentProcess, UnconfinedProcess
from autograder.lessons import PACKAGE

PYTHON = sys.executable, "-P", "-m"
# What Python and its libraries need in order to start. No other variable is passed on.
PASSED_ON = (
    "LD_LIBRARY_PATH",
    "OPENBLAS_CORETYPE",
    "OPENBLAS_L2_SIZE",
    "SYSTEMROOT",
    "WINDIR",
    "TMPDIR",
)


def _environment() -> dict[str, str]:
    cache = user_cache_path("multiclass-course")
    searched = sys.path if sys.flags.safe_path else sys.path[1:]  # not the script's own folder
    return {name: os.environ[name] for name in PASSED_ON if name in os.environ} | {
        "PYTHONPATH": os.pathsep.join([*filter(os.path.isabs, searched), str(PACKAGE.parent)]),
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
        "HOME": str(cache),
        "USERPROFILE": str(cache),
        "MPLCONFIGDIR": str(cache / "matplotlib"),
        "IPYTHONDIR": str(cache / "ipython"),
        "OMP_NUM_THREADS": "1",
        "MALLOC_ARENA_MAX": "2",
        # Or else every figure and array would have its pages cleared anew by the kernel.
        "MALLOC_MMAP_THRESHOLD_": str(32 * MB),
        "MALLOC_TRIM_THRESHOLD_": str(32 * MB),
        "JOBLIB_MULTIPROCESSING": "0",
    }


class Unconfined:
    """A new Python for each run, with the user's own rights. It needs no `fork`."""

    def require(self) -> None:
        """It works everywhere."""

    def start(
        self, limits: Limits, given: Path | None = None, _: Sequence[str] = ()
    ) -> StudentProcess:
        cleanup = ExitStack()
        scratch = cleanup.enter_context(TemporaryDirectory(ignore_cleanup_errors=True))
        if given:  # a link would let one student's code change a file for the whole class
            shutil.copytree(given, scratch, dirs_exist_ok=True)
        with TemporaryFile() as complaints:
            child = subprocess.Popen(
                [*PYTHON, "autograder.grading.run.inside.serve", str(os.getpid())],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=complaints,
                cwd=scratch,
                env=_environment() | {"PATH": os.environ.get("PATH", "")},
                start_new_session=True,  # so that all that it starts can be ended together
            )
            cleanup.enter_context(child)
            assert child.stdout and child.stdin
            try:
                return UnconfinedProcess(child.stdout, child.stdin, cleanup)
            except StartFailed:
                complaints.seek(0)
                raise StartFailed(_last_line(complaints.read())) from None

    def close(self) -> None:
        """Each run has already cleaned up after itself."""


class Confined:
    """Children of one warm forkserver, which loads in the background. Linux only."""

    def __init__(self, private: Iterable[Path], modules: Sequence[str] = WHOLE_COURSE) -> None:
        """`private` paths can never be read. `modules` are loaded now, and not at first use."""
        if sys.platform != "linux":
            raise _unavailable("it isn't Linux")
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self._forkserver = subprocess.Popen(
                [*PYTHON, "autograder.grading.run.sandbox.forkserver", str(theirs.fileno())]
                + [str(path.resolve()) for path in private],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                pass_fds=[theirs.fileno()],
                cwd="/",
                env=_environment(),
                start_new_session=True,
            )
        with suppress(OSError):  # `require` will say why it has ended
            self._control.send(json.dumps({"modules": modules}).encode())

    def require(self) -> None:
        """Wait for the forkserver, which first proves that confinement holds on this machine."""
        try:
            self._fork(Limits(), None, ()).close()
        except (StartFailed, OSError) as error:
            self._control.close()
            cause = _last_line(self._forkserver.communicate()[1]) or error
            raise _unavailable(str(cause)) from error

    def start(
        self, limits: Limits, given: Path | None = None, modules: Sequence[str] = ()
    ) -> StudentProcess:
        """Fork a child that has the files in the folder `given`, and `modules` loaded."""
        try:
            return self._fork(limits, given, modules)
        except (StartFailed, OSError) as error:  # no submission is to blame
            advice = "Run the same command to go on."
            raise CourseError(f"The grader can't start a process: {error!r}. {advice}") from error

    def _fork(self, limits: Limits, given: Path | None, modules: Sequence[str]) -> StudentProcess:
        request = json.dumps(
            asdict(limits) | {"given": given and str(given.resolve()), "modules": modules}
        )
        ours, theirs = socket.socketpair()
        with ours:  # it stays open until its two files close
            with theirs:
                socket.send_fds(self._control, [request.encode()], [theirs.fileno()])
            cleanup = ExitStack()
            incoming = cleanup.enter_context(ours.makefile("rb"))
            outgoing = cleanup.enter_context(ours.makefile("wb"))
        return StudentProcess(incoming, outgoing, cleanup)

    def close(self) -> None:
        self._forkserver.terminate()
        self._control.close()
        with self._forkserver:
            pass


Launcher = Confined | Unconfined


def _last_line(output: bytes) -> str:
    return output.decode(errors="replace").strip().rpartition("\n")[2]


def _unavailable(cause: str) -> CourseError:
    return CourseError(
        f"Students' code can't be confined on this machine: {cause}.\n"
        "Grade in Docker, with the course's Dockerfile, or on Windows in WSL2. "
        "docs/confinement.md gives the steps for both.\n"
        "As a last resort, `course grade --no-sandbox` runs their code with your own rights."
    )
