"""Say so when the grader's surroundings, and not the answer, may have cost points."""

import re

from autograder.grading.limits import MB, Limits

NOT_ALLOWED = (
    "tried something that isn't allowed while grading, such as reaching the internet, starting a "
    "program or opening a file outside its folder"
)
REFUSALS = ("PermissionError", "ConnectionError", "URLError", "gaierror")
QUOTED = re.compile(r"'([^']{1,100})'")


def outside_cause(error: str, text: str, limits: Limits) -> str | None:
    """What an error says of the surroundings, in words that follow "this code"."""
    quoted = found[1] if (found := QUOTED.search(text)) else ""
    if error == "ModuleNotFoundError":
        what = f"the module {quoted}" if quoted else "a module"
        return f"needs {what}, which isn't installed for the grader and wasn't handed in"
    if error == "FileNotFoundError":
        what = f"the file {quoted}" if quoted else "a file"
        return f"needs {what}, which the grader doesn't have"
    if error.endswith("MemoryError"):
        return f"needed more than the grader's {limits.memory_bytes // MB} MB of memory"
    is_own_server = "'127.0.0.1'" in text  # such as a practice shop that has shut
    return NOT_ALLOWED if error in REFUSALS and not is_own_server else None
