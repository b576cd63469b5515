"""A lesson's text on the screen and on paper, with its formulas and pictures."""

import html
import math
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from PySide6.QtCore import QByteArray, QRectF, QSize, Qt, QUrl
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPainter, QTextDocument, QTextOption
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QFrame, QSizePolicy, QTextEdit

from explorer.core.errors import InputError
from explorer.measures.figures import with_values
from explorer.teaching.lessons.markup import marked_up_html, plain_html
from explorer.teaching.lessons.typesetting import EM, typeset
from explorer.ui.theme import Theme

_FORMULA_SIZE = 1.15  # the formulas' type looks smaller than the text's
_HEADING_SIZE = 1.2
_TYPESETTING_SECONDS = 5.0  # for one text, after which its formulas stay as typed
_TABLE_SIZES = (0.85, 0.7, 0.6, 0.5)
_MOST_DRAWINGS = 150
_MOST_PICTURES = 12


@dataclass(frozen=True)
class LessonText:
    source: str = ""
    plain: bool = True
    values: Mapping[str, str] = field(default_factory=dict)  # of the figures
    pictures: Mapping[str, bytes] = field(default_factory=dict)
    prefix: str = ""  # plain text before it


@dataclass(frozen=True)
class TextStyle:
    theme: Theme
    size: float  # relative to the body text
    room: QSize  # no formula or picture is larger
    ratio: float = 1.0  # device pixels per pixel
    bold: bool = False
    colour: str = ""  # by default the theme's ink


def _decoded(content: bytes) -> QImage:
    image = QImage()
    kind = "PNG" if content.startswith(b"\x89PNG") else "JPEG"
    image.loadFromData(content, kind)
    return image


class LessonDocument(QTextDocument):
    """A text document that draws its own formulas and pictures, and loads no file or address."""

    def __init__(
        self, text: LessonText, style: TextStyle, earlier: "LessonDocument | None" = None
    ) -> None:
        """Pictures that the `earlier` document shows too are not decoded again."""
        super().__init__()
        known = earlier._decoded.items() if earlier else ()
        self._decoded: dict[bytes, QImage] = {
            content: image for content, image in known if content in text.pictures.values()
        }
        self._text, self._style = text, style
        self._images: list[QImage] = []
        self._pictures = 0
        self._deadline = time.monotonic() + _TYPESETTING_SECONDS
        self.setDocumentMargin(0)
        self.setUndoRedoEnabled(False)
        self.setDefaultFont(style.theme.font(style.size, style.bold))
        self.setDefaultStyleSheet(_style_sheet(style, self.defaultFont().pixelSize()))
        self.setIndentWidth(1.6 * self.defaultFont().pixelSize())
        option = self.defaultTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self.setDefaultTextOption(option)
        if text.plain:
            body = plain_html(text.prefix + with_values(text.source, text.values))
        else:
            body = marked_up_html(text.source, text.values, self)
            start = len("<p>") * body.startswith("<p>")
            body = body[:start] + html.escape(text.prefix) + body[start:]
        self.setHtml(f"<body>{body}</body>")
        if "<table" in body:
            self._fit_tables(f"<body>{body}</body>")

    def _fit_tables(self, page: str) -> None:
        """A wide table gets smaller type, since a number broken over two lines reads as two."""
        sheet, room = self.defaultStyleSheet(), self._style.room.width()
        usual, whole_words = self.defaultTextOption(), self.defaultTextOption()
        whole_words.setWrapMode(QTextOption.WrapMode.WordWrap)
        self.setDefaultTextOption(whole_words)
        self.setTextWidth(room)
        for share in _TABLE_SIZES:
            if self.idealWidth() <= room:
                break
            em = round(share * self.defaultFont().pixelSize())
            cells = f"td, th {{ font-size: {em}px; padding: {em // 5}px {em // 3}px; }}"
            self.setDefaultStyleSheet(sheet + cells)
            self.setHtml(page)
        self.setDefaultTextOption(usual)

    def loadResource(self, type: int, name: QUrl | str) -> Any:
        place = QUrl(name).path()
        return self._images[int(place)] if place.isdigit() else QImage()

    def _image(self, image: QImage, width: float, height: float, aligned: str) -> str:
        self._images.append(image)
        source = f"drawn:{len(self._images) - 1}"
        return f"<img src='{source}' width='{width}' height='{height}' align='{aligned}'>"

    def _instead(self, source: str) -> str:
        return f"<span style='color: {self._style.theme.alarm}'>{html.escape(source)}</span>"

    def formula(self, latex: str, display: bool, heading: bool) -> str:
        style, font = self._style, self.defaultFont()
        if time.monotonic() > self._deadline or len(self._images) >= _MOST_DRAWINGS:
            return self._instead(f"${latex}$")
        try:
            formula = typeset(latex, self._text.values, display)
        except InputError:
            return self._instead(f"${latex}$")
        size = font.pixelSize() * _FORMULA_SIZE * (_HEADING_SIZE if heading else 1)
        scale = min(size / EM, (style.room.width() - 2) / formula.width)
        # Qt can centre an image a little above the baseline, so it is padded to be centred there.
        above = formula.ascent * scale - QFontMetricsF(font).xHeight() / 4
        half = math.ceil(max(above, formula.height * scale - above))
        width = math.ceil(formula.width * scale)
        image = QImage(
            QSize(width, 2 * half) * style.ratio, QImage.Format.Format_ARGB32_Premultiplied
        )
        if image.isNull():
            return ""
        image.setDevicePixelRatio(style.ratio)
        image.fill(Qt.GlobalColor.transparent)
        with QPainter(image) as painter:
            box = QRectF(0, half - above, formula.width * scale, formula.height * scale)
            QSvgRenderer(QByteArray(formula.svg)).render(painter, box)
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
            painter.fillRect(
                image.rect().adjusted(0, 0, 1, 1), QColor(style.colour or style.theme.ink)
            )
        return self._image(image, width, 2 * half, "middle")

    def picture(self, name: str, description: str) -> str:
        style, content = self._style, self._text.pictures.get(name)
        self._pictures += 1
        image = QImage()
        if content and self._pictures <= _MOST_PICTURES:
            if content not in self._decoded:
                self._decoded[content] = _decoded(content)
            image = self._decoded[content]
        if image.isNull():
            return self._instead(f"[{description or name}]")
        largest = (image.size() * style.theme.scale * style.size).boundedTo(style.room)
        size = (
            image.size().scaled(largest, Qt.AspectRatioMode.KeepAspectRatio).expandedTo(QSize(1, 1))
        )
        pixels = (size * style.ratio).boundedTo(image.size().expandedTo(size * 2))
        image = image.scaled(pixels, mode=Qt.TransformationMode.SmoothTransformation)
        return self._image(image, size.width(), size.height(), "bottom")

    def height_at(self, width: float) -> int:
        if self.textWidth() != width:
            self.setTextWidth(width)
        return math.ceil(self.size().height())


def _style_sheet(style: TextStyle, em: int) -> str:
    theme, gap = style.theme, round(0.45 * em)
    return f"""
    body {{ color: {style.colour or theme.ink}; }}
    p, ul, ol, pre, table {{ margin-top: {gap}px; margin-bottom: 0; }}
    li {{ margin-top: {gap // 2}px; }}
    h1, h2, h3, h4, h5, h6 {{ margin-top: {2 * gap}px; margin-bottom: 0; color: {theme.accent}; }}
    h1, h2 {{ font-size: large; }}
    h3, h4, h5, h6 {{ font-size: medium; }}
    blockquote {{ margin: 0 {em}px; color: {theme.quiet}; }}
    table {{ border-collapse: collapse; }}
    td, th {{ padding: {gap // 2}px {gap + 2}px; border-bottom: 1px solid {theme.rule}; }}
    th {{ border-bottom: 2px solid {theme.quiet}; }}
    """


class RichText(QTextEdit):
    """A label for a lesson's text. It is as high as the text needs, and hidden while empty."""

    def __init__(self, name: str) -> None:
        super().__init__(readOnly=True)
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)
        self.viewport().setAutoFillBackground(False)
        self.setStyleSheet("QTextEdit { background: transparent; }")
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self._shown: object = None
        self._document: LessonDocument | None = None
        self._heights: dict[int, int] = {}

    def show_text(self, text: LessonText, style: TextStyle, seen: bool = True) -> None:
        """Text that is not yet `seen` keeps its room, so that nothing moves when it appears."""
        if (text, style) != self._shown:
            self._shown = (text, style)
            document = LessonDocument(text, style, self._document)
            # Its own font, or the application's style sheet would give the document another.
            size = document.defaultFont().pixelSize()
            weight = "bold" if style.bold else "normal"
            sheet = f"QTextEdit {{ background: transparent; font: {weight} {size}px; }}"
            if sheet != self.styleSheet():
                self.setStyleSheet(sheet)
            document.setParent(self)  # PySide never frees one that was set without a parent
            self.setDocument(document)
            if self._document is not None:
                self._document.deleteLater()
            self._document, self._heights = document, {}
            self.updateGeometry()
        policy = self.sizePolicy()
        policy.setRetainSizeWhenHidden(bool(text.source) and not seen)
        self.setSizePolicy(policy)
        self.setVisible(bool(text.source) and seen)

    def text(self) -> str:
        """What can be read, without formulas and pictures."""
        return "" if self.isHidden() else self.toPlainText().strip()

    def heightForWidth(self, width: int) -> int:
        if self._document is None:
            return 0
        if width not in self._heights:
            laid_out = self._document.textWidth()
            self._heights[width] = self._document.height_at(width)
            self._document.height_at(laid_out)
        return self._heights[width]

    def sizeHint(self) -> QSize:
        return QSize(0, self.heightForWidth(self.width()))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, 0)
