import gc
import os
from importlib import import_module

import pytest
from hypothesis import HealthCheck, settings

# Tests never touch the desktop. The one that opens a real window starts its own Xvfb.
os.environ["QT_QPA_PLATFORM"] = "offscreen"

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def engine_on_a_thread(request, monkeypatch):
    """A process for each test would take seconds. Tests marked `engine_process` get one."""
    if not request.node.get_closest_marker("engine_process"):
        monkeypatch.setattr("nnviz.processes.engine.start", lambda: import_module("tests.engine_thread").EngineThread())


@pytest.fixture(scope="session")
def styled_app(qapp):
    import nnviz.app.window  # noqa: F401
    import tests.engine_thread  # noqa: F401

    qapp.setStyle("Fusion")
    gc.freeze()
    return qapp


@pytest.fixture
def studio(styled_app, qtbot, tmp_path):
    """The real window, with its model thread. `studio.open(toml)` gives it an experiment."""
    from tests.driver import Driver

    gc.disable()  # as in the application: Qt objects must not be collected on the model thread
    driver = Driver(qtbot, tmp_path)
    yield driver
    driver.close()
    gc.collect()
    gc.enable()


@pytest.fixture
def nnviz(monkeypatch, capsys):
    """Runs the command line, and gives its exit status, output and errors."""
    from nnviz.cli import main

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["nnviz", *map(str, arguments)])
        try:
            main()
            status = 0
        except SystemExit as exit_:
            status = exit_.code
        finally:
            gc.enable()
        return (status, *capsys.readouterr())

    return run
