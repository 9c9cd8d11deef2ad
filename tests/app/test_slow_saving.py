from threading import Event

import pytest

from nnviz.training.run_file import save_run
from tests.lessons.lecturer import Lecturer


@pytest.fixture
def finish_saving(studio, monkeypatch):
    is_allowed = Event()
    monkeypatch.setattr(
        "nnviz.runtime.command_handler.save_run",
        lambda *given, **options: (is_allowed.wait(), save_run(*given, **options)),
    )
    studio.window.documents.save_as(studio.folder / "first.nnviz", ".nnviz")

    def finish():
        is_allowed.set()
        studio.wait(lambda: studio.session.message and studio.session.message.text == "Saved first.nnviz.")

    yield finish
    is_allowed.set()


def test_work_opened_during_a_save_does_not_take_that_files_name(studio, finish_saving):
    studio.open('data.source = "blobs"')
    finish_saving()
    assert studio.session.path is None


def test_a_save_that_ends_during_a_talk_does_not_end_the_talk(studio, finish_saving):
    lecturer = Lecturer(studio)
    lecturer.open()
    lecturer.present()
    finish_saving()
    assert lecturer.lessons.presenter
