"""Run a notebook's cells again, to explain its failed plain tests."""

from autograder.grading.run.inside.shell import Shell


class Replay:
    def __init__(self, shell: Shell) -> None:
        self._shell = shell

    def run(self, sources: list[str]) -> None:
        for source in sources:
            self._shell.run(source)
