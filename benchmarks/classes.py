"""Synthetic classes for the benchmarks: distinct notebooks, saved with their outputs."""

import json
import random
import re
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import psutil

from autograder.demo.notebooks import answered
from autograder.grading.feedback.saved_cells import nbgrader_role

WRONG_EVERY, SCRATCH_SHARE = 3, 0.5


def write_class(inbox: Path, lesson: str, size: int, seed: int) -> None:
    """Every third notebook has a wrong answer, and half the students add a cell of their own."""
    chance, template = random.Random(seed), json.dumps(answered(lesson, {}, with_outputs=True))
    for number in range(size):
        notebook = json.loads(template)
        code = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
        answers = [cell for cell in code if nbgrader_role(cell).get("solution")]
        if number % WRONG_EVERY == 0:
            wrong = chance.choice(answers)
            wrong["source"] = _spoiled(wrong["source"], chance)
            for test in (cell for cell in code[code.index(wrong) :] if nbgrader_role(cell)):
                test["outputs"] = []  # its student never saw a ✓ for it
        for cell in answers:
            cell["source"] += f"\n\n\nattempt_{number} = {chance.random()}"
        if chance.random() < SCRATCH_SHARE:
            source = f"print(np.linspace(0, {number}, 5) ** 2)"
            empty: dict[str, object] = {"metadata": {}, "outputs": [], "execution_count": None}
            notebook["cells"].append({"cell_type": "code", "id": "mine", "source": source, **empty})
        path = inbox / f"student{number:04}" / lesson / f"{lesson}.ipynb"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(notebook), encoding="utf-8")


def _spoiled(source: str, chance: random.Random) -> str:
    change = chance.choice(["-({})", "2 * ({})", "np.transpose({})", "print({})"])
    last_return = r"(?s)(.*\n    return )(.*)"
    return re.sub(last_return, lambda found: found[1] + change.format(found[2] + "\n"), source)


def timed(*commands: list[str], cwd: Path) -> tuple[float, float]:
    """Run commands side by side: the seconds, and the peak memory of all their processes in MB."""
    started, peak = time.perf_counter(), 0
    quiet = subprocess.DEVNULL
    running = [psutil.Popen(command, cwd=cwd, stdout=quiet, stderr=quiet) for command in commands]
    while psutil.wait_procs(running, timeout=1)[1]:
        with suppress(psutil.Error):
            family = [p for top in running for p in [top, *top.children(recursive=True)]]
            peak = max(peak, sum(process.memory_full_info().pss for process in family))
    if any(process.returncode for process in running):
        raise RuntimeError(f"This failed in {cwd}: {commands}")
    return time.perf_counter() - started, peak / 2**20
