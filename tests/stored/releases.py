"""The files that earlier releases left, by format version."""

import shutil
from pathlib import Path


def unpack(version, name, folder):
    archive = Path(__file__).with_name(f"format{version}") / f"{name}.tar.xz"
    shutil.unpack_archive(archive, folder, filter="data")
    return folder / name
