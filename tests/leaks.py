"""Finds the widgets, threads and timers that a test leaves behind."""

import gc
import threading

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtWidgets import QApplication
from shiboken6 import isValid


class LeakCheck:
    def __enter__(self):
        self.widgets, self.threads = set(QApplication.topLevelWidgets()), set(threading.enumerate())
        gc.collect()  # the last test's window, which pytest held until that test had ended
        gc.freeze()  # so that only what the test makes is searched

    def __exit__(self, *error):
        try:
            leaks = self.leaks()
        finally:
            # The program styles its window once it is built. Under a style sheet that an earlier
            # window has left, building takes twice as long.
            QApplication.instance().setStyleSheet("")
        assert not leaks, f"left behind: {leaks}"

    def leaks(self):
        threads = set(threading.enumerate()) - self.threads
        for thread in threads:
            thread.join(20)
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()
        timers = [each for each in gc.get_objects() if issubclass(type(each), QTimer)]
        return [
            *(each for each in QApplication.topLevelWidgets() if each not in self.widgets),
            *(each for each in threads if each.is_alive()),
            *(each for each in timers if isValid(each) and each.isActive()),
        ]
