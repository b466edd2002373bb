"""Tell Jupyter which notebooks it may show in full. It strips the guesses out of any other."""

from contextlib import suppress
from pathlib import Path

import nbformat
from nbformat.sign import NotebookNotary

UNREADABLE = OSError, ValueError, AttributeError, nbformat.ValidationError


def is_trusted(path: Path) -> bool:
    """Whether Jupyter trusts the notebook, or it has no output that needs trust."""
    with suppress(*UNREADABLE):
        notebook, notary = nbformat.read(path, as_version=4), NotebookNotary()
        return notary.check_signature(notebook) or not any(c.get("outputs") for c in notebook.cells)
    return False


def trust(path: Path) -> None:
    """As `jupyter trust` does. It is only for outputs that we or the learner made."""
    NotebookNotary().sign(nbformat.read(path, as_version=4))
