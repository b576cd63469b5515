import threading

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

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
