"""Run a command in the course's own environment, .venv, which is made when it is first needed.

python3 run.py course start
python3 run.py pytest -n auto
"""

import os
import shutil
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
EXTRAS = {"pytest": "[test]", "sphinx-build": "[docs]"}


def install(extras: str) -> None:
    """Install the course, unless that has been done since pyproject.toml last changed."""
    project, installed = (ROOT / "pyproject.toml").read_bytes(), VENV / f"installed{extras}.toml"
    if installed.exists() and installed.read_bytes() == project:
        return
    print(f"Installing the course in {VENV}. This takes a minute or two.", flush=True)
    if not shutil.which("pip", path=PROGRAMS):
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    pip = [str(PROGRAMS / "python"), "-m", "pip", "install", "-q", "--disable-pip-version-check"]
    if subprocess.call([*pip, "--only-binary", ":all:", "-e", f".{extras}"], cwd=ROOT):
        sys.exit("The installation failed, for the reason above.")
    installed.write_bytes(project)


def main() -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"The course needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    command, *arguments = sys.argv[1:]
    install(EXTRAS.get(command, ""))
    program = shutil.which(command, path=PROGRAMS) or sys.exit(f"{PROGRAMS} has no {command}.")
    if os.name != "nt":
        os.execv(program, [program, *arguments])
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+C is for the command to answer
    return subprocess.call([program, *arguments])


if __name__ == "__main__":
    sys.exit(main())
