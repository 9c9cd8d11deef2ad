import pytest


@pytest.fixture
def lecturer(studio):
    from tests.lessons.lecturer import Lecturer

    return Lecturer(studio)
