import json
import os
import shutil
import subprocess
import sysconfig

import pytest
from filelock import FileLock

from tests.launching import shared_launcher, why_unconfined

# nbgrader looks for its programs on PATH, which lacks an unactivated venv.
os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
# The tests already use every core, and the matrices are small.
os.environ.setdefault("OMP_NUM_THREADS", "1")
# A Python with tests/handout/colab-requirements.txt and nothing of ours, to run the kernels in.
COLAB_PYTHON = os.environ.get("COLAB_PYTHON")


@pytest.fixture(scope="session", autouse=bool(COLAB_PYTHON))
def colab_kernel(tmp_path_factory):
    spec = tmp_path_factory.mktemp("jupyter") / "kernels" / "python3" / "kernel.json"
    spec.parent.mkdir(parents=True)
    command = [COLAB_PYTHON, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    spec.write_text(json.dumps({"argv": command, "display_name": "Colab", "language": "python"}))
    os.environ["JUPYTER_PATH"] = str(spec.parents[2])


@pytest.fixture
def page():
    """A page in a real, headless Chromium."""
    from playwright.sync_api import sync_playwright

    program = next(filter(None, map(shutil.which, ["chromium", "google-chrome"])), None)
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium isn't on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        tab = browser.new_page(viewport={"width": 1280, "height": 900})
        tab.set_default_timeout(90_000)
        yield tab
        browser.close()


@pytest.fixture(scope="session")
def new_classroom(tmp_path_factory):
    """Make a class folder: a copy of one that `course init` made once for the whole test run."""
    base = tmp_path_factory.getbasetemp()
    original = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "original-class"
    with FileLock(original.with_suffix(".lock")):
        if not original.exists():
            subprocess.run(["course", "init", original], check=True)
    return lambda: shutil.copytree(original, tmp_path_factory.mktemp("class") / "class")


@pytest.fixture
def classroom(new_classroom):
    return new_classroom()


@pytest.fixture(scope="session")
def launcher():
    return shared_launcher()


def _is_excused():
    """Whether a test may be skipped for want of confinement. In CI, none may."""
    return not os.environ.get("CI") and why_unconfined()


def pytest_runtest_setup(item):
    if item.get_closest_marker("confined") and _is_excused():
        pytest.skip(why_unconfined())


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """A test that runs `course grade` is skipped too, when the grader refuses this machine."""
    report = yield
    if report.failed and "can't be confined" in str(call.excinfo.value) and _is_excused():
        report.outcome, report.longrepr = "skipped", (str(item.path), 0, why_unconfined())
    return report
