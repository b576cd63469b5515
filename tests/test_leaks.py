import gc
import threading
import weakref

import pytest
from PySide6.QtCore import QEvent, QTimer
from PySide6.QtWidgets import QApplication, QWidget

from explorer.scene.opening import sample_scene
from explorer.ui.jobs.worker import Worker
from explorer.ui.window.main_window import MainWindow
from tests.driving import wait_until
from tests.leaks import LeakCheck


@pytest.mark.parametrize("kind", [QWidget, QTimer])
def test_a_widget_or_a_timer_that_is_left_fails_the_test(qapp, kind):
    with pytest.raises(AssertionError, match=kind.__name__), LeakCheck():
        left = kind()
        if kind is QTimer:
            left.start(1000)
    left.deleteLater()


def test_a_thread_that_is_left_fails_the_test(qapp, monkeypatch):
    release = threading.Event()
    thread = threading.Thread(target=release.wait, args=(60,))
    monkeypatch.setattr(thread, "join", lambda seconds: None)
    with pytest.raises(AssertionError, match="Thread"), LeakCheck():
        thread.start()
    release.set()


def test_a_closed_window_lets_go_of_its_data(qtbot, tmp_path):
    window = MainWindow(sample_scene("moons"), tmp_path)
    window.start()
    store = weakref.ref(window.store)
    window.shut_down()
    window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    del window
    gc.collect()
    assert store() is None


def test_a_closed_window_lets_go_of_its_models_and_workers(qtbot, tmp_path):
    window = MainWindow(sample_scene("moons"), tmp_path)
    window.start()
    window.workspace.open_tab("scores")
    store = weakref.proxy(window.store)
    wait_until(lambda: store.scores and store.workers.idle)
    model = window.store.fit.model
    held = [model, model.search, window.store.scene.data, *window.findChildren(Worker)]
    held = [weakref.ref(each) for each in held]
    window.shut_down()
    window.deleteLater()
    del window, model
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    assert [each() for each in held if each() is not None] == []
