"""Writes a painting as PNG, SVG, PDF or GIF."""

import io
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeAlias

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRect, QSize, QSizeF, Qt
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from explorer.core.errors import InputError
from explorer.tables.writing import write_atomically

# Told whether the output keeps shapes rather than pixels.
Painting: TypeAlias = Callable[[QPainter, bool], None]
VECTOR_SUFFIXES = (".svg", ".pdf")
_DOTS_PER_INCH = 96
_NOT_XML = re.compile(
    rb"[\x00-\x08\x0b\x0c\x0e-\x1f]|\xef\xbf[\xbe\xbf]"
)  # Qt writes them as they are


def painted_image(painting: Painting, size: QSize) -> QImage:
    image = QImage(size, QImage.Format.Format_RGB32)
    if image.isNull():
        raise InputError(f"There is no memory for {size.width()}x{size.height()} pixels.")
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        painting(painter, False)
    return image


def require_picture_name(path: Path) -> None:
    if path.suffix.lower() not in (".png", *VECTOR_SUFFIXES):
        raise InputError(f"{path.name} must end in .png, .svg or .pdf.")


def save_picture(path: Path, painting: Painting, size: QSize) -> None:
    """The suffix decides the format."""
    require_picture_name(path)
    write_atomically(path, picture_bytes(path.suffix.lower(), painting, size))


def picture_bytes(suffix: str, painting: Painting, size: QSize) -> bytes:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    if suffix == ".png":
        painted_image(painting, size).save(buffer, "PNG")  # type: ignore[call-overload]
    else:
        device = _svg(buffer, size) if suffix == ".svg" else _pdf(buffer, size)
        with QPainter(device) as painter:
            painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
            painting(painter, True)
    content = bytes(buffer.data().data())
    return _NOT_XML.sub(b"", content) if suffix == ".svg" else content


def _svg(buffer: QBuffer, size: QSize) -> QSvgGenerator:
    svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # SVG Tiny has no clipping
    svg.setOutputDevice(buffer)
    svg.setSize(size)
    svg.setResolution(_DOTS_PER_INCH)
    svg.setViewBox(QRect(0, 0, size.width(), size.height()))
    svg.setTitle("Boundary Explorer")
    svg.setDescription("")
    return svg


def _pdf(buffer: QBuffer, size: QSize) -> QPdfWriter:
    pdf = QPdfWriter(buffer)
    pdf.setResolution(_DOTS_PER_INCH)
    inches = QSizeF(size) / _DOTS_PER_INCH
    pdf.setPageSize(
        QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch)
    )
    pdf.setPageMargins(QMarginsF())
    pdf.setCreator("Boundary Explorer")
    return pdf


def save_gif(path: Path, frames: Sequence[QImage], milliseconds: int) -> None:
    """It loops, after a rest on the last frame."""
    from PIL import Image

    images = [
        Image.frombytes("RGB", (rgb.width(), rgb.height()), bytes(rgb.constBits()), "raw", "RGBX")
        for rgb in (frame.convertToFormat(QImage.Format.Format_RGBX8888) for frame in frames)
    ]
    durations = [milliseconds] * (len(images) - 1) + [4 * milliseconds]
    content = io.BytesIO()
    images[0].save(
        content, "GIF", save_all=True, append_images=images[1:], duration=durations, loop=0
    )
    write_atomically(path, content.getvalue())
