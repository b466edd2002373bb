"""JupyterLab, set up for a learner."""

import os
from pathlib import Path
from urllib.parse import quote

from jupyterlab.labapp import LabApp

from autograder.study.trust import is_trusted, trust
from autograder.study.workspace import FOLDER_VARIABLE

# For this one server: a quiet log, no news pop-up, no menus for instructors, our extensions, and
# a "python3" kernel that is sure to be of this environment.
SETTINGS = Path(__file__).with_name("jupyter")


def open_lab(notebook: Path, arguments: list[str]) -> None:
    """Show the notebook, and serve its folder until the learner stops the server."""
    folder = notebook.parent.resolve()
    for variable in "JUPYTER_CONFIG_PATH", "JUPYTER_PATH":
        searched = [str(SETTINGS), os.environ.get(variable)]
        os.environ[variable] = os.pathsep.join(filter(None, searched))
    for lesson in filter(is_trusted, folder.glob("*.ipynb")):
        trust(lesson)
    os.environ[FOLDER_VARIABLE] = str(folder)
    # On the lessons' small tables, threads that wait for each other can be ten times slower.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    options = [
        f"--ServerApp.root_dir={folder}",
        f"--LabApp.default_url=/lab/tree/{quote(notebook.name)}",
    ]
    if os.name == "posix":
        # Jupyter may choose a login shell, which resets PATH and so loses `course`.
        shell = {"shell_command": [os.environ.get("SHELL", "sh")]}
        options.append(f"--ServerApp.terminado_settings={shell!r}")
    LabApp.launch_instance([*options, *arguments])
