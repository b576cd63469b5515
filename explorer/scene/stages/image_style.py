"""How a table's images are drawn, and pen strokes as one more such image."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from explorer.core.arrays import Bools, Floats, ImageShape, Ints

_SAMPLED_ROWS = 500
_FINE_SIDE = 192  # strokes are drawn about so large, and then averaged down to the pixels
_INKED = 0.3  # a pixel with this share of full ink belongs to the figure
# Strokes that touch look like one wide stroke, so the measured width is too large.
_PEN_SHARE = 0.75


@dataclass(frozen=True, eq=False)
class ImageStyle:
    """What the training images have in common. Lengths are in pixels, as (across, down).

    Attributes:
        shape: Their height and width.
        paper: The value of a pixel without ink.
        ink: The value of a pixel that is full of ink. It may be below `paper`.
        box: The room that a figure takes up.
        centre: Where its centre lies.
        by_mass: Whether that is the centre of its ink, rather than the middle of its outline.
        pen: The width of a stroke.
    """

    shape: ImageShape
    paper: float
    ink: float
    box: Floats
    centre: Floats
    by_mass: bool
    pen: float

    def shades(self, image: Floats) -> Floats:
        """From 0 for paper to 1 for ink."""
        return ((image - self.paper) / (self.ink - self.paper)).clip(0, 1)

    def shifted(self, image: Floats, right: int, down: int) -> Floats:
        """What leaves the frame is lost, and paper follows it."""
        height, width = self.shape
        margin = max(abs(right), abs(down))
        padded = np.pad(image, margin, constant_values=self.paper)
        return padded[margin - down :, margin - right :][:height, :width]

    def drawn(self, strokes: Sequence[Floats]) -> Floats:
        """The strokes at the size, in the place and with the pen of the training images.

        Args:
            strokes: One or more lines, each of shape (points, 2): across and down, in any unit.
        """
        points = np.vstack(strokes)
        middle, extent = (points.max(axis=0) + points.min(axis=0)) / 2, np.ptp(points, axis=0)
        room = np.maximum(self.box - self.pen, 1)
        # A wide figure is squeezed, but a narrow one such as 1 is not stretched.
        scale = np.full(2, room.max() / (extent.max() or 1))
        scale = np.minimum(scale, room / np.where(extent > 0, extent, 1e-9))
        lines = [(stroke - middle) * scale + self.centre for stroke in strokes]
        shades = self._inked(lines)
        if self.by_mass:
            offset = self.centre - _centres_of_mass(shades[None])[0]
            shades = self._inked([line + offset for line in lines])
        return self.paper + shades * (self.ink - self.paper)

    def _inked(self, lines: Sequence[Floats]) -> Floats:
        """The share of each pixel that the pen covers."""
        from PIL import Image, ImageDraw

        height, width = self.shape
        zoom = max(2, _FINE_SIDE // max(self.shape))
        fine = Image.new("L", (width * zoom, height * zoom))
        draw, pen = ImageDraw.Draw(fine), max(1, round(self.pen * zoom))
        for line in lines:
            points = line * zoom - 0.5
            draw.line(points.ravel().tolist(), fill=255, width=pen)
            for point in points.tolist():  # round joints and ends
                draw.circle(point, pen / 2, fill=255)
        return np.asarray(fine.reduce(zoom), dtype=np.float64) / 255.0


def learn_style(vectors: Floats, rows: Ints, shape: ImageShape) -> ImageStyle:
    """From a sample of those rows of `vectors`, which hold the pixels line by line."""
    images = vectors[rows[:: 1 + len(rows) // _SAMPLED_ROWS]].reshape(-1, *shape)
    paper, ink = paper_and_ink(images)
    size = np.array(shape[::-1], dtype=float)
    shades = (images - paper) / (ink - paper)
    shades = shades[shades.max(axis=(1, 2)) > _INKED]
    if not len(shades):
        return ImageStyle(shape, paper, ink, size, size / 2, False, 1.0)
    inked = shades > _INKED
    starts, ends = np.stack([_ends(inked.any(axis=1)), _ends(inked.any(axis=2))], axis=2)
    masses, middles = _centres_of_mass(shades), (starts + ends) / 2
    by_mass = bool(masses.std(axis=0).sum() < middles.std(axis=0).sum())
    # A long stroke's area is its width times half its outline.
    slopes = np.gradient(np.pad(shades, ((0, 0), (2, 2), (2, 2))), axis=(1, 2))
    pens = 2 * shades.sum(axis=(1, 2)) / np.hypot(*slopes).sum(axis=(1, 2))
    return ImageStyle(
        shape,
        paper,
        ink,
        box=np.quantile(ends - starts, 0.75, axis=0),
        centre=np.mean(masses if by_mass else middles, axis=0),
        by_mass=by_mass,
        pen=_PEN_SHARE * float(np.median(pens)),
    )


def paper_and_ink(images: Floats) -> tuple[float, float]:
    """The two ends of the pixels' range. Paper is the one that the corners are nearer to.

    In photographs, few pixels are as plain as paper. There the higher value is white, as is usual.
    """
    low, high = float(images.min()), float(images.max())
    if low == high:
        return low, low + max(1, abs(low))
    corners = np.median(images[:, [0, 0, -1, -1], [0, -1, 0, -1]])
    plain = np.mean(images < low + (high - low) / 10)
    return (low, high) if corners <= (low + high) / 2 and plain > 0.3 else (high, low)


def _ends(inked: Bools) -> Ints:
    """Per line of (images, places), where its ink starts and where it ends: (2, images)."""
    return np.stack([inked.argmax(axis=1), inked.shape[1] - inked[:, ::-1].argmax(axis=1)])


def _centres_of_mass(shades: Floats) -> Floats:
    """(images, 2), measured from the top left corner of the frame."""
    profiles = shades.sum(axis=1), shades.sum(axis=2)
    moments = [each @ (np.arange(each.shape[1]) + 0.5) for each in profiles]
    return np.asarray(np.column_stack(moments) / shades.sum(axis=(1, 2))[:, None])
