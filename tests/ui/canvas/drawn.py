"""Small scenes, and what their pixels say."""

from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
from PySide6.QtCore import QBuffer, QPoint
from PySide6.QtGui import QColor, QPainter
from PySide6.QtSvg import QSvgGenerator
from scipy.ndimage import maximum_filter, minimum_filter

from explorer.algorithms.svm.options import with_margins
from explorer.core.dataset import Column, new_dataset
from explorer.scene.opening import table_scene
from explorer.scene.scene import Probe
from explorer.ui.canvas.drawing.region_colours import edge_colour
from explorer.ui.canvas.offscreen.export import FinishedPicture
from tests import reference
from tests.driving import pixels_of

# Above twelve rows, none has its number written beside it.
POINTS = np.random.default_rng(3).uniform(1, 9, (18, 2))
LABELS = np.array(list("ABC" * 6))
TWO = np.where(POINTS @ (1, 1) > 10, "B", "A")


def scene_of(points, labels, *models, layers=None, at=None, guess=None, **entries):
    points = np.array(points, float)
    columns = [
        Column(name, "number", points[:, i]) for i, name in enumerate("xyz"[: points.shape[1]])
    ]
    scene = table_scene(new_dataset("Table", columns, "class", [str(each) for each in labels]))
    return replace(
        with_margins(scene, guess=guess),
        models=models or scene.models,
        layers=scene.layers if layers is None else frozenset(layers),
        probe=at and Probe(dict(zip("xyz", map(float, at), strict=False))),
        **entries,
    )


def points_of(app):
    data = app.scene.data
    return np.column_stack([data.column("x").values, data.column("y").values])


def labels_of(app):
    data = app.scene.data
    return np.array([data.classes[label].name for label in data.labels])


def rgb(colour):
    return np.array(QColor(colour).getRgb()[:3])


def shrink(app):
    """Fewer pixels for brute force, and odd numbers of them."""
    for canvas in app.workspace.area.canvases:
        canvas.setFixedSize(333, 351)
    app.settle()


class Shot:
    """The plot's device pixels as the window shows them, bottom line first."""

    def __init__(self, app, canvas=None):
        canvas = canvas or app.canvas
        self.mapping = mapping = canvas.mapping
        self.theme, self.classes = app.store.theme, app.scene.data.classes
        corner = canvas.mapTo(app.window, QPoint())
        left, top = (
            int((start + inset) * mapping.ratio + 0.5)
            for start, inset in ((corner.x(), mapping.left), (corner.y(), mapping.top))
        )
        width, height = round(mapping.width * mapping.ratio), round(mapping.height * mapping.ratio)
        whole = pixels_of(app.window.grab().toImage())
        self.pixels = whole[top : top + height, left : left + width][::-1].astype(int)
        self.positions = reference.pixel_centres(mapping.bounds, width, height)
        x0, x1, y0, y1 = mapping.bounds
        self.step = np.array([(x1 - x0) / mapping.width, (y1 - y0) / mapping.height])

    @property
    def flat(self):
        return self.pixels.reshape(-1, 3)

    def coloured(self, colour, within=0):
        return np.abs(self.flat - rgb(colour)).max(axis=1) <= within

    def inked(self):
        return ~self.coloured(self.theme.paper)

    def near(self, points, reach):
        """The pixels within `reach` logical ones of any of the points."""
        mask = np.zeros(self.pixels.shape[:2], bool)
        xs, ys = self.positions[: mask.shape[1], 0], self.positions[:: mask.shape[1], 1]
        for x, y in np.reshape(points, (-1, 2)):
            across, up = (xs - x) / self.step[0], (ys - y) / self.step[1]
            lines = np.abs(up) <= reach
            mask[lines] |= np.hypot(across, up[lines, None]) <= reach
        return mask.ravel()

    def names(self):
        """The class that each pixel is tinted with, or ""."""
        names = np.full(len(self.positions), "", dtype="U20")
        for style in self.classes:
            tints = (self.theme.tint(style.colour, strength) for strength in (0.22, 0.6))
            for colour in (*tints, edge_colour(style, self.theme)):
                names[self.coloured(colour)] = style.name
        return names

    def borders(self, values, reach=1):
        """The pixels within `reach` of a change in `values`, which has one for each."""
        grid = np.unique(values, return_inverse=True)[1].reshape(self.pixels.shape[:2])
        size = 2 * reach + 1
        return (maximum_filter(grid, size) != minimum_filter(grid, size)).ravel()

    def spread(self, mask, reach):
        return mask | self.borders(mask, reach)

    def traces(self, drawn, values, clear, gap=0):
        """Whether `drawn` is the outline of `values`, no more and no less, where it is `clear`.

        A dashed line leaves out `gap` pixels at a time.
        """
        outline = self.borders(values)
        stray = drawn & ~self.borders(values, 4) & clear
        missing = outline & ~self.spread(drawn, 3 + gap // 2) & clear
        assert (outline & clear).sum() > 50
        assert (stray.sum(), missing.sum()) == (0, 0)
        return True


def captions(app):
    """The lines written on the plot."""
    return " ".join(app.canvas.picture().captions())


def legend(app):
    return [text for line in app.canvas.picture().legend.lines for _, text, _ in line]


def written(app):
    """Every piece of text on the canvas, from a drawing of it as SVG."""
    buffer, svg = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    svg.setOutputDevice(buffer)
    svg.setSize(app.canvas.size())
    with QPainter(svg) as painter:
        FinishedPicture(app.canvas.size(), (app.canvas.picture(),)).paint(painter, False)
    return texts_in(buffer.data().data())


def texts_in(svg):
    return [text.text for text in ElementTree.fromstring(svg).iterfind(".//{*}text")]


def captioned(app, shot):
    """The pixels of a `Shot` that the caption covers."""
    picture = app.canvas.picture()
    plate = picture.caption_place("\n".join(picture.captions())).plate.adjusted(-3, -3, 3, 3)
    x, y = app.canvas.mapping.pixels(shot.positions).T
    return (plate.left() < x) & (x < plate.right()) & (plate.top() < y) & (y < plate.bottom())
