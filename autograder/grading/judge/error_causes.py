"""Tell which errors, and which code, may come from the grader's surroundings."""

import re
from collections.abc import Iterator

from autograder.grading.causes import Cause
from autograder.grading.limits import EXCESSES, MB, Limits

# Python's own types and NumPy's arrays keep their attributes, unless the error says otherwise.
STEADY_TYPES = (
    r"NoneType|bool|int|float|complex|str|bytes|list|tuple|range|dict\w*|set|frozenset|function"
    r"|builtin_function_or_method|method|generator|map|filter|zip|numpy\.\w+"
)
# Each is matched with "Name: text", for an error or for a refusal that the process noted.
# The first that fits gives the kind of cause, and its group gives the subject.
ERRORS = [
    ("kernel", r"UsageError: |RuntimeError: no running event loop"),
    ("module", r"module: (.*)|ModuleNotFoundError: (?:No module named '(.*?)')?"),
    ("module", r"ImportError: (?:Missing optional dependency '|`Import )([\w.]+)"),
    ("path", r"path: (.*)|PermissionError: \[Errno 13\] .*?'(.*?)'"),
    ("process", r"process:"),
    ("input", r"input:"),
    ("network", r"network:"),
    ("confinement", r"\w+Error: (?:\[Errno (?:1|13|38)\]|unable to open database|.*readonly data)"),
    ("confinement", r"KeyError: .get(?:pw|gr)[a-z]+\(\)"),  # the list of users can't be read
    (
        "memory",
        r"out_of_memory|\w*MemoryError|OSError: \[Errno 12\]|RuntimeError: can't start new thread",
    ),
    ("quota", r"quota: (.*)|OSError: \[Errno (24|27)\]"),
    ("crash", r"crashed:"),
    ("shell", r"shell: (\S*)"),
    ("versions", r"FileNotFoundError: (?:File |.*?: ')[\[{]"),  # read_json once took text
    ("file", r"(?:FileNotFound|OS)Error: .*(?:No such file.*?'(.*?)'|non-existent directory)"),
    ("file", r"FileNotFoundError: (?:(\S+) not found|File .* does not exist)"),
    ("", rf"AttributeError: '(?:{STEADY_TYPES})' object (?!has no attribute 'tostring')"),
    ("versions", r"AttributeError: (?:.* has no attribute '(\w+)'|`(.*?)` was removed)"),
    ("versions", r"ImportError: (?:cannot import name '(\w+)')?"),
    ("versions", r"TypeError: .*unexpected keyword argument '(\w+)'|InvalidParameterError"),
    (
        "versions",
        r"\w+Error: .*(?:only 0-dimensional arrays|Encountered all NA values|is read-only"
        r"|Invalid value .* for dtype|invalid error value|Invalid frequency|Unable to avoid copy"
        r"|'liblinear' solver does not support|no longer supported|not a valid package style)",
    ),
]
# What newer versions of pandas do differently, without an error that says so.
CHANGED_IN_PANDAS = re.compile(
    r"dtypes?\s*[=!]=\s*(object|[\"'](object|O)[\"'])|is_object_dtype"
    r"|\]\.\w+\(.*inplace\s*=\s*True|errors\s*=\s*[\"']ignore|read_json\(.*(dumps|text)"
    r"|value_counts\(.*\)\[-?\d\]"
    r"|(?s:(Categorical|[\"']category[\"']|\bq?cut\().*\b(groupby|pivot_table)\b)"
)
CHAINED_ASSIGNMENT = re.compile(r"\]\s*(\.\w+)?\[[^\n]*\]\s*[-+*/]?=(?!=)")
# Code that gets another result in the grader, and no error.
SILENT = {
    "variable": r"\b(environ|getenv)\b(?!.{,8}NBGRADER_)\s*[.(\[]",
    "kernel": r"\b(get_ipython|ipykernel|is_running)\b",
    "confinement": r"\b(chmod|utime)\(",
    "memory": r"\bexcept\b.*\bMemoryError\b",
}
# An error about one of the notebook's own functions or classes says nothing of a library.
ABOUT = re.compile(r"(?:type object )?'?(\w+)")


def cause_of(name: str, text: str, limits: Limits, own_names: set[str]) -> Cause | None:
    """The cause that an error points to. `own_names` are the notebook's functions and classes."""
    for kind, pattern in ERRORS:
        if not (found := re.match(pattern, f"{name}: {text}", re.DOTALL)):
            continue
        is_own = (about := ABOUT.match(text)) and about[1] in own_names
        if not kind or (kind == "versions" and is_own):
            return None
        subject = next(filter(None, found.groups()), "")
        if kind == "memory":
            subject = f"{limits.memory_bytes // MB} MB"
        elif kind == "quota":
            subject = subject if subject in EXCESSES else {"24": "open"}.get(subject, "size")
        return Cause(kind, subject)
    return None


def causes_in_code(
    source: str, errors: list[tuple[str, str]], uses_pandas: bool
) -> Iterator[Cause]:
    """What may change the result of a student's code, with no error that names the cause."""
    by_position = any(re.fullmatch(r"KeyError: -?\d+", ": ".join(error)) for error in errors)
    uses_pandas = uses_pandas or "value_counts" in source
    if CHANGED_IN_PANDAS.search(source) or (
        uses_pandas and (by_position or CHAINED_ASSIGNMENT.search(source))
    ):
        yield Cause("versions")
    yield from (Cause(kind) for kind, pattern in SILENT.items() if re.search(pattern, source))
