"""A student's own separator, with its margin and mistakes."""

import numpy as np
from PySide6.QtCore import Qt

from explorer.canvas.layer import Layer, Subject
from explorer.canvas.sheet import Sheet
from explorer.canvas.stamps import Stamp
from explorer.core.arrays import Floats
from explorer.core.errors import InputError
from explorer.qt.look import faded
from explorer.scene.guess import judge_guess
from explorer.scene.scene import Scene


class GuessedLine(Layer):
    name = "guess"
    title = "Your separator"
    order = 62
    live = True

    def concerns(self, scene: Scene, side: int) -> bool:
        return scene.guess is not None

    def paint(self, sheet: Sheet, subject: Subject, result: None) -> None:
        line, look, frame = subject.scene.guess, sheet.look, sheet.frame
        assert line is not None
        if frame.lens.slides:
            sheet.captions.append("Your line is in data units: switch back to them to see it.")
            return
        try:
            guess = judge_guess(subject.fit, subject.scene.margin_pair, line)
        except InputError as error:
            sheet.captions.append(str(error))
            return
        left, right, middle = (
            _extended(frame.pixels(np.reshape(each, (2, 2))))
            for each in (*guess.margin_lines, line)
        )
        sheet.area([np.vstack([left, right[::-1]])], faded(look.accent, 0.16))
        sheet.segments(np.array([left, right]), look.pen(look.accent, 1, Qt.PenStyle.DashLine))
        sheet.segments(middle[None], look.pen(look.accent, 2.5))
        positions = subject.fit.problem.positions
        cross = Stamp("cross", 6 * look.scale, "", look.alarm, 2 * look.scale, look.paper)
        sheet.markers(frame.spots(positions[guess.mistakes]), [cross])
        handle = Stamp("circle", 6 * look.scale, look.paper, look.accent, 2.5 * look.scale)
        sheet.markers(frame.pixels(np.reshape(line, (2, 2))), [handle])
        sheet.captions.append(guess.sentence)


def _extended(ends: Floats) -> Floats:
    """Far past the canvas, both ways."""
    step = ends[1] - ends[0]
    reach = 2 * np.abs(ends).max() + 20_000
    return np.asarray(ends[0] + np.outer([-reach, reach], step / (np.hypot(*step) or 1)))


LAYERS = (GuessedLine(),)
