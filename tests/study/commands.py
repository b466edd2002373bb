from click.testing import CliRunner

from autograder.cli import main


def course(*words, succeeds=True):
    result = CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)
    assert (result.exit_code == 0) == succeeds, result.output
    return result.output
