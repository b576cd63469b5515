"""From three dimensions to pixels, by a parallel projection in which z points up."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF

from explorer.core.arrays import Floats


@dataclass(frozen=True)
class Camera:
    """In degrees: `turn` around the z axis from the x axis, and `tilt` above the floor."""

    turn: float = -60.0
    tilt: float = 18.0

    def moved(self, turn: float, tilt: float) -> "Camera":
        return Camera((self.turn + turn + 180) % 360 - 180, min(max(self.tilt + tilt, 0.0), 90.0))

    @property
    def basis(self) -> Floats:
        """Unit vectors: to the right, up the screen, and toward the viewer."""
        turn, tilt = np.radians([self.turn, self.tilt])
        toward = np.array([np.cos(turn) * np.cos(tilt), np.sin(turn) * np.cos(tilt), np.sin(tilt)])
        right = np.array([-np.sin(turn), np.cos(turn), 0])
        return np.array([right, np.cross(toward, right), toward])


FROM_ABOVE = Camera(-90, 90)  # x to the right and y up, as on the canvas


@dataclass(frozen=True, eq=False)
class Projection:
    camera: Camera
    middle: Floats  # the place in space that is drawn at the middle of `rect`
    scale: float  # pixels per unit
    rect: QRectF

    def pixels(self, points: Floats) -> Floats:
        """Of points in any array whose last axis is x, y and z."""
        seen = (points - self.middle) @ self.camera.basis[:2].T
        return np.asarray(seen * (self.scale, -self.scale) + self.rect.center().toTuple())

    def far_to_near(self, points: Floats) -> Floats:
        """A key to sort by."""
        return np.asarray(points @ self.camera.basis[2])


def turning_within(
    rect: QRectF, camera: Camera, middle: Floats, radius: float, height: float, overhang: float = 1
) -> Projection:
    """Fits an upright cylinder, so that turning never changes the scale.

    What lies near its middle height may be `overhang` times as wide.
    """
    tilt = np.radians(camera.tilt)
    tall = height * np.cos(tilt) + 2 * radius * np.sin(tilt)
    scale = min(rect.width() / (2 * radius * overhang), rect.height() / tall)
    return Projection(camera, middle, max(float(scale), 1.0), rect)


def ring(radius: float, height: float = 0.0, degrees: tuple[float, float] = (0, 360)) -> Floats:
    """A level circle about the z axis, or a part of one."""
    turns = np.radians(np.linspace(*degrees, 97))
    return np.column_stack([radius * np.cos(turns), radius * np.sin(turns), 0 * turns + height])
