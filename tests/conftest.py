import gc
from contextlib import suppress

import pytest
from hypothesis import settings
from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QApplication

from explorer.core.errors import InputError
from explorer.extensions import load_for_window
from explorer.scene.opening import sample_scene
from explorer.ui.panels.scores import curve_jobs
from explorer.ui.window.main_window import MainWindow
from tests.driving import Driver, wait_until
from tests.leaks import LeakCheck
from tests.offscreen import draw_offscreen
from tests.remembering import remember_curves

draw_offscreen()
load_for_window()
remember_curves()

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


def pytest_collection_finish():
    """The modules and the tests last for the whole run, so no collection need search them."""
    gc.freeze()


def pytest_sessionfinish():
    """pytest then collects garbage five more times, and need not search what has survived."""
    gc.unfreeze()
    gc.collect()
    gc.freeze()


@pytest.fixture
def qtbot(qtbot, no_leaks):
    """As in the program, no worker collects garbage: destroying a Qt object there can deadlock."""
    gc.disable()
    yield qtbot
    gc.enable()


@pytest.fixture
def no_leaks(qapp):
    """Fails a test that leaves a widget, a thread or a running timer behind."""
    with LeakCheck():
        yield


@pytest.fixture
def launch(qtbot, tmp_path):
    """Opens windows on a scene or a sample's name."""

    windows, failures = [], []

    def launch(scene="moons"):
        scene = sample_scene(scene) if isinstance(scene, str) else scene
        window = MainWindow(scene, tmp_path / "home")
        windows.append(window)
        window.store.workers.failed.connect(failures.append)
        window.setWindowState(Qt.WindowState.WindowNoState)
        window.resize(1280, 720)
        window.start()
        window.activateWindow()
        driver = Driver(window, qtbot)
        driver.failures = failures
        driver.settle()
        wait_until(window.isActiveWindow)
        return driver

    yield launch
    for window in windows:
        window.shut_down()
        window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    if failures:
        raise failures[0]


@pytest.fixture
def short_curves(monkeypatch):
    """The error curve goes through three of its usual values, for tests that do not read it."""
    sweep = curve_jobs.sweep

    def short_sweep(examples, settings, label, validation, progress, values, test):
        if values is None and len(examples):
            with suppress(InputError):  # the sweep words it
                usual = settings.sweep_values(label, examples, validation)
                values = [*usual[:1], *usual[len(usual) // 2 :][:1], *usual[-1:]]
        return sweep(examples, settings, label, validation, progress, values, test)

    monkeypatch.setattr(curve_jobs, "sweep", short_sweep)


@pytest.fixture
def app(launch):
    """A window on the opening sample."""
    return launch()
