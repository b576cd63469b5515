"""Drives a window as a user does, with real mouse and key events."""

import time

import numpy as np
from PySide6.QtCore import QEventLoop, QPoint, Qt, QTimer
from PySide6.QtGui import QImage, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from explorer.ui.panels.registry import Sections
from explorer.ui.panels.scores.panel import ScoresPanel
from explorer.ui.widgets.section import CollapsibleSection
from explorer.ui.widgets.settling import settle

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
PLAIN = Qt.KeyboardModifier.NoModifier


def pause(milliseconds):
    """Unlike QTest.qWait, this lets worker threads run."""
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def wait_until(condition, seconds=60):
    """Runs the event loop until the condition holds, and fails at the deadline."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"still waiting after {seconds} s"
        pause(10)
    return result


def pixels_of(image):
    """A QImage as an array of (height, width, 3)."""
    image = image.convertToFormat(QImage.Format.Format_RGBX8888)
    flat = np.frombuffer(image.constBits(), np.uint8)
    return flat.reshape(image.height(), image.width(), 4)[..., :3].copy()


class Driver:
    """Positions are in the canvas's own coordinates, which are data units by default."""

    def __init__(self, window, qtbot):
        self.window, self.store, self.qtbot = window, window.store, qtbot
        self.workspace = window.workspace

    @property
    def teaching(self):
        (extension,) = self.window.extensions
        return extension

    @property
    def scene(self):
        return self.store.scene

    @property
    def canvas(self):
        return self.workspace.area.active

    @property
    def banner(self):
        return " ".join(self.workspace.area.banner.texts())

    def settle(self):
        """Wait until all is computed and shown. Delays and animations are cut short."""
        deadline = time.monotonic() + 120

        def process_events():
            assert time.monotonic() < deadline, "the window is still busy"
            QApplication.processEvents()

        while True:
            for _ in range(3):  # a layout's event causes others, and may resize a canvas
                process_events()
            if not settle(self.window, self.store.workers, process_events):
                return

    def menu(self, name):
        action = self.window.menus.actions[name]
        self.window.menus.refresh()
        assert action.isEnabled(), f"{name} is disabled"
        action.trigger()
        self.settle()

    def press(self, keys, widget=None):
        QTest.keySequence(widget or QApplication.focusWidget() or self.canvas, QKeySequence(keys))
        self.settle()

    def point(self, position):
        x, y = self.canvas.mapping.pixels(np.array([position], dtype=float))[0]
        return QPoint(round(x), round(y))

    def hover(self, position):
        QTest.mouseMove(self.canvas.viewport(), self.point(position))
        self.settle()

    def click(self, position, button=LEFT, modifier=PLAIN):
        QTest.mouseClick(self.canvas.viewport(), button, modifier, self.point(position))
        self.settle()

    def drag(self, start, end, button=LEFT, modifier=PLAIN, steps=6):
        canvas, first, last = self.canvas, self.point(start), self.point(end)
        QTest.mousePress(canvas.viewport(), button, modifier, first)
        for step in range(1, steps + 1):
            QTest.mouseMove(canvas.viewport(), first + (last - first) * (step / steps))
        QTest.mouseRelease(canvas.viewport(), button, modifier, last)
        self.settle()

    def control(self, name, within=None):
        """The visible control with this accessible name."""
        widgets = (within or self.window).findChildren(QWidget)
        (found,) = [each for each in widgets if each.accessibleName() == name and each.isVisible()]
        return found

    def push(self, name, within=None):
        widget = self.control(name, within)
        QTest.mouseClick(widget, LEFT, PLAIN, QPoint(8, widget.height() // 2))
        self.settle()

    def type_into(self, name, text, within=None):
        field = self.control(name, within)
        field.setFocus()
        field.selectAll()
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Qt.Key.Key_Return)
        self.settle()

    def choose(self, name, value, within=None):
        choice = self.control(name, within)
        index = [option for option, _ in choice.options].index(value)
        choice.setCurrentIndex(index)
        choice.activated.emit(index)
        self.settle()

    def tab(self, name):
        self.menu(f"tab-{name}")
        return self.workspace.inspector.panel(name)

    def build_every_section(self):
        """Of the tabs that are built. The window builds only those that apply."""
        for sections in self.workspace.findChildren(Sections):
            for section in sections.places:
                sections.panel(section)
        for section in self.workspace.findChildren(CollapsibleSection):
            assert section.content
        for scores in self.workspace.findChildren(ScoresPanel):
            assert scores.paired

    def screenshot(self):
        return pixels_of(self.canvas.grab().toImage())

    def colour_at(self, position):
        point = self.point(position)
        return "#{:02x}{:02x}{:02x}".format(*self.screenshot()[point.y(), point.x()])
