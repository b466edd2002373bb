"""The things in the grader's surroundings that can fail a right answer."""

from dataclasses import dataclass

from autograder.grading.limits import EXCESSES

# By kind, the most telling first: what is said with a subject, and what is said without one.
# Each follows the name of an exercise.
WORDS = {
    "check": ("can't be checked, because of a fault in {}", "can't be checked"),
    "path": (
        "needs {}, which confinement keeps it from opening",
        "needs a file or a folder that confinement keeps it from opening",
    ),
    "module": ("needs the module {}, which the grader doesn't have", "needs a missing module"),
    "process": ("", "starts another process or program, which confinement doesn't allow"),
    "network": ("", "needs the network, which can't be reached while grading"),
    "confinement": ("", "does something that confinement doesn't allow"),
    "memory": ("needed more than the grader's {} of memory", "may need more memory"),
    "quota": ("{}, which the grader doesn't allow", ""),
    "crash": ("", "made Python crash, as a library may when it meets the grader's limits"),
    "shell": (
        "may need the shell command !{}, which isn't run while grading",
        "may need a shell command, which isn't run while grading",
    ),
    "file": ("needs the file {}, which the grader doesn't have", "needs a missing file"),
    "input": ("", "calls input(), and nobody can type while it is graded"),
    "variable": ("", "reads an environment variable, and the grader passes on none of those"),
    "kernel": ("", "uses a part of Jupyter that the grader lacks, such as a magic"),
    "versions": (
        "uses {}, which is misspelt or isn't in the grader's versions of the libraries",
        "may be right with other versions of the libraries than the grader's",
    ),
    "model": ("", "has a test that the model answer also fails in the grader"),
}


@dataclass(frozen=True)
class Cause:
    kind: str
    subject: str = ""  # such as the name of a module
    is_private: bool = False  # the subject could have come from a hidden test

    @property
    def id(self) -> str:
        """What the instructor types to settle it."""
        is_short = self.subject and self.kind not in ("check", "memory")
        return f"{self.kind}:{self.subject}" if is_short else self.kind

    @property
    def for_student(self) -> str:
        return str(Cause(self.kind) if self.is_private else self)

    def __str__(self) -> str:
        named, unnamed = WORDS[self.kind]
        subject = EXCESSES[self.subject] if self.kind == "quota" else self.subject
        return named.format(subject) if subject else unnamed
