"""JupyterLab, set up for a learner."""

import os
from pathlib import Path
from urllib.parse import quote

from jupyterlab.labapp import LabApp

# Turns off the news pop-up and the menus for instructors, in this one server.
SETTINGS = Path(__file__).with_name("jupyter")


def open_lab(notebook: Path, arguments: list[str]) -> None:
    """Serve the notebook's folder until the learner stops the server."""
    searched = [str(SETTINGS), os.environ.get("JUPYTER_CONFIG_PATH")]
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, searched))
    # A "python3" kernel registered by another environment wouldn't have the course in it.
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"
    LabApp.launch_instance(
        [
            f"--ServerApp.root_dir={notebook.parent.resolve()}",
            f"--LabApp.default_url=/lab/tree/{quote(notebook.name)}",
            *arguments,
        ]
    )
