"""The manual: the pages of docs/, which are installed with the program."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from markdown_it import MarkdownIt
from mdit_py_plugins.anchors import anchors_plugin
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QImage, QTextDocument
from PySide6.QtWidgets import QSplitter, QTextBrowser, QTreeWidget, QTreeWidgetItem, QWidget

from explorer.ui.theme import Theme
from explorer.ui.widgets.controls import button
from explorer.ui.widgets.dialogs import Dialog

USERS_PAGES = (
    *("using.md", "models.md", "scores.md", "regression.md", "documents-and-images.md"),
    *("exercises.md", "files.md", "teaching.md", "homework.md", "lessons.md"),
    *("scripting.md", "rules.md"),
)
_OTHER_PAGES = ("json.md", "scene-files.md", "installing.md", "performance.md", "architecture.md")
PAGES = (*USERS_PAGES, *_OTHER_PAGES)
_PICTURE_WIDTH = 640
_LINK = Qt.ItemDataRole.UserRole


@dataclass(frozen=True)
class Heading:
    level: int  # 1 is the page's title
    title: str
    link: str  # such as "using.md#layers"
    opening: str  # the first paragraph under it, as plain text


@dataclass(frozen=True)
class Page:
    html: str
    headings: tuple[Heading, ...]


@cache
def page(name: str) -> Page:
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    markdown.use(anchors_plugin, max_level=6)
    tokens = markdown.parse((files("explorer.docs") / name).read_text("utf-8"))

    def text_at(place: int) -> str:
        return "".join(child.content for child in tokens[place].children or ())

    headings = []
    for place, token in enumerate(tokens):
        if token.type == "heading_open":
            has_opening = any(
                each.type == "paragraph_open" for each in tokens[place + 3 : place + 4]
            )
            opening = text_at(place + 4) if has_opening else ""
            link = f"{name}#{token.attrs['id']}"
            headings.append(Heading(int(token.tag[1]), text_at(place + 1), link, opening))
        for child in token.children or ():
            if child.type == "image":
                child.attrSet("width", _PICTURE_WIDTH)
    return Page(markdown.renderer.render(tokens, markdown.options, {}), tuple(headings))


class _Browser(QTextBrowser):
    """It reads only the manual's own files. A link to the web goes to the user's browser."""

    def __init__(self, theme: Theme) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName("Page of the manual")
        self.document().setDocumentMargin(14)
        self.document().setDefaultStyleSheet(
            f"table {{ border-collapse: collapse; }} pre {{ white-space: pre-wrap; }}"
            f"td, th {{ border: 1px solid {theme.rule}; padding: 4px; text-align: left; }}"
            f"th, pre {{ background-color: {theme.chrome}; }}"
        )
        self.anchorClicked.connect(self.follow)

    def follow(self, link: QUrl) -> None:
        if link.isRelative():
            link.setPath(link.path() or self.source().path())
            self.setSource(link, QTextDocument.ResourceType.HtmlResource)
        else:
            QDesktopServices.openUrl(link)

    def loadResource(self, kind: int, name: QUrl | str) -> object:
        path = QUrl(name).path()
        if path in PAGES:
            return page(path).html
        picture = QImage.fromData(files("explorer.docs").joinpath(path).read_bytes())
        width = round(_PICTURE_WIDTH * self.devicePixelRatio())  # Qt's own scaling is coarse
        return picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)


class Manual(Dialog):
    def __init__(self, parent: QWidget, theme: Theme) -> None:
        super().__init__("Manual", parent)
        self.browser = _Browser(theme)
        self.contents = QTreeWidget()
        self.contents.setHeaderHidden(True)
        self.contents.setAccessibleName("Contents")
        for name in PAGES:
            above: dict[int, QTreeWidgetItem] = {0: self.contents.invisibleRootItem()}
            for heading in page(name).headings:
                item = above[heading.level] = QTreeWidgetItem([heading.title])
                item.setData(0, _LINK, heading.link)
                above[heading.level - 1].addChild(item)
        self.contents.expandToDepth(0)
        self.contents.currentItemChanged.connect(self._open_item)
        self.contents.itemClicked.connect(self._open_item)
        both = QSplitter(childrenCollapsible=False)
        both.addWidget(self.contents)
        both.addWidget(self.browser)
        both.setSizes([240, 740])
        self.lay_out(both)
        self.back = button(
            "Back", "Goes back to the page that you were reading.", self.browser.backward
        )
        self.back.setEnabled(False)
        self.browser.backwardAvailable.connect(self.back.setEnabled)
        self.buttons.addButton(self.back, self.buttons.ButtonRole.ResetRole)
        self.resize(1000, 640)

    def _open_item(self, item: QTreeWidgetItem) -> None:
        self.browser.follow(QUrl(item.data(0, _LINK)))


def show_manual(parent: QWidget, theme: Theme, link: str = PAGES[0]) -> None:
    """In the manual's window if that is open already."""
    shown = (each for each in parent.findChildren(Manual) if each.isVisible())
    manual = next(shown, None) or Manual(parent, theme)
    manual.show()
    manual.activateWindow()
    manual.browser.setFocus()
    manual.browser.follow(QUrl(link))
