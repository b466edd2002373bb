import pytest

from tests.intake.making import GRADIENT, ONE_HOT, TRAINING, Desk, handed_out


@pytest.fixture
def desk(tmp_path):
    return Desk(handed_out(tmp_path / "class", [ONE_HOT, GRADIENT, TRAINING]), tmp_path)
