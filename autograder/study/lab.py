"""JupyterLab, set up for a learner."""

import os
from pathlib import Path
from urllib.parse import quote

from jupyterlab.labapp import LabApp

from autograder.study.workspace import FOLDER_VARIABLE

# For this one server: a quiet log, no news pop-up, no menus for instructors, and our extension.
SETTINGS = Path(__file__).with_name("jupyter")


def open_lab(notebook: Path, arguments: list[str]) -> None:
    """Show the notebook, and serve its folder until the learner stops the server."""
    folder = notebook.parent.resolve()
    searched = [str(SETTINGS), os.environ.get("JUPYTER_CONFIG_PATH")]
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, searched))
    # A "python3" kernel registered by another environment wouldn't have the course in it.
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"
    os.environ[FOLDER_VARIABLE] = str(folder)
    # On the lessons' small tables, threads that wait for each other can be ten times slower.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    options = [
        f"--ServerApp.root_dir={folder}",
        f"--LabApp.default_url=/lab/tree/{quote(notebook.name)}",
        f"--LabApp.extra_labextensions_path={SETTINGS / 'labextensions'}",
    ]
    if os.name == "posix":
        # Jupyter may choose a login shell, which resets PATH and so loses `course`.
        shell = {"shell_command": [os.environ.get("SHELL", "sh")]}
        options.append(f"--ServerApp.terminado_settings={shell!r}")
    LabApp.launch_instance([*options, *arguments])
