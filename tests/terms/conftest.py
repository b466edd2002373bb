from tests.classroom.conftest import instructor  # noqa: F401
