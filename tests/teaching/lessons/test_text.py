"""Markdown, formulas and pictures: what is drawn, and that nothing is loaded."""

import io

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QTextTable
from PySide6.QtWidgets import QApplication
from shiboken6 import isValid

from explorer.core.errors import InputError
from explorer.teaching.lessons.markup import formulas_in
from explorer.teaching.lessons.pictures import imported_picture, require_picture
from explorer.teaching.lessons.typesetting import typeset
from explorer.teaching.player.rich_text import LessonDocument, LessonText, RichText, TextStyle
from explorer.ui.theme import Theme
from tests.driving import pixels_of

MAGENTA = (255, 0, 255)


def png(size=(40, 30), colour=MAGENTA):
    content = io.BytesIO()
    Image.new("RGB", size, colour).save(content, "PNG")
    return content.getvalue()


def document(source, plain=False, values=None, pictures=None, dark=False):
    text = LessonText(source, plain, values or {}, pictures or {})
    return LessonDocument(text, TextStyle(Theme(dark), 1.5, QSize(500, 200)))


def painted(document, ground=Qt.GlobalColor.white):
    image = QImage(500, document.height_at(500), QImage.Format.Format_RGB32)
    image.fill(ground)
    with QPainter(image) as painter:
        document.drawContents(painter)
    return pixels_of(image)


def magenta_in(document):
    return int((painted(document) == MAGENTA).all(axis=2).sum())


def test_headings_lists_and_tables(qapp):
    shown = document("# Head\n- one\n- two\n\n| a | b |\n|---|--:|\n| {k} | 2 |", values={"k": "7"})
    head = shown.firstBlock()
    assert (head.text(), head.blockFormat().headingLevel()) == ("Head", 1)
    assert head.next().textList().count() == 2
    (table,) = [each for each in shown.rootFrame().childFrames() if isinstance(each, QTextTable)]
    assert table.cellAt(1, 0).firstCursorPosition().block().text() == "7"


def test_plain_text_and_the_values_of_figures_are_never_markup(qapp):
    awkward = "# *a* <b>b</b> $x$ ![c](d) `e` &amp;"
    assert document(awkward, plain=True).toPlainText() == awkward
    assert document("{prediction}", values={"prediction": awkward}).toPlainText() == awkward


def test_a_stored_picture_is_shown_and_fits(qapp):
    assert magenta_in(document("![](a)", pictures={"a": png()})) == 60 * 45
    assert magenta_in(document("![](a)", pictures={"a": png((1000, 1000))})) == 200 * 200


def test_a_text_that_names_a_file_loads_nothing(qapp, tmp_path, monkeypatch):
    path = tmp_path / "secret.png"
    path.write_bytes(png())
    monkeypatch.chdir(tmp_path)
    for name in (path.name, path.as_posix(), path.as_uri(), "drawn:0"):
        for source in (
            f"![]({name})",
            f"![x][r]\n\n[r]: {name}",
            f"<img src='{name}'>",
            f"<table background='{name}'><tr><td>x</td></tr></table>",
            f"```x'><img src='{name}'>\ny\n```",
            f"![<img src='{name}'>](none)",
            rf"$\includegraphics{{{name}}}$ $\text{{<img src='{name}'/>}}$",
        ):
            for plain in (False, True):
                shown = document(source, plain)
                assert not magenta_in(shown), source
                assert not any(each.isImageFormat() for each in shown.allFormats()), source


def test_links_stay_as_typed(qapp):
    source = "[a](https://example.org) <https://example.org>"
    shown = document(source)
    assert shown.toPlainText() == source
    assert not any(each.toCharFormat().isAnchor() for each in shown.allFormats())


def test_prices_are_no_formula():
    assert formulas_in(r"$5 or $6, and \$x\$") == []
    assert formulas_in("$a$ and\n\n$$b$$") == [("a", False), ("b", True)]


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_displayed_formula_on_its_own_line_is_centred(qapp, gap):
    shown = document(gap.join(["Before", "$$a$$", "between $$b$$", "$$c$$"]))
    blocks = [shown.findBlockByNumber(n) for n in range(shown.blockCount())]
    centred = [bool(b.blockFormat().alignment() & Qt.AlignmentFlag.AlignHCenter) for b in blocks]
    assert centred == [False, True, False, True]


def test_only_live_is_a_figure_in_a_formula():
    values = {"k": "15"}
    assert typeset(r"x_{k}", values) == typeset(r"x_{k}", {})
    assert typeset(r"\frac{\live{k}}{2}", values) == typeset(r"\frac{{\text{15}}}{2}", {})
    assert typeset(r"\live{k}", {"k": r"<=50K }\frac"}).width > 5 * typeset("1", {}).width


def test_a_formula_sits_on_the_baseline_in_the_colour_of_the_text(qapp):
    pixels = painted(document(r"H $\mathrm{H}$", dark=True), Qt.GlobalColor.black)
    inked = pixels.max(axis=2) > 128
    columns = np.flatnonzero(inked.any(axis=0))
    gap = columns[np.diff(columns).argmax()] + 1
    text, formula = (np.flatnonzero(half.any(axis=1))[-1] for half in np.hsplit(inked, [gap]))
    assert abs(text - formula) <= 1


@pytest.mark.parametrize(
    ("latex", "cause"),
    [
        (r"\frac{1}{", "cannot be read"),
        (r"\fract12", r"\\fract is not known"),
        (r"\live{luck}", "no figure 'luck'"),
        (r"\def\a{\a\a}\a", "defines a command"),
        (r"\sqrt{" * 25 + "x" + "}" * 25, "nested too deeply"),
        ("{" * 30 + "x" + "}" * 30, "nested too deeply"),
        (r"\left(\rule{1em}{9999999em}\right)", "too large"),
        ("x" * 601, "longer than 600"),
    ],
)
def test_a_formula_that_cannot_be_set_says_why_and_stays_as_typed(qapp, latex, cause):
    with pytest.raises(InputError, match=cause):
        typeset(latex, {})
    assert document(f"${latex}$").toPlainText() == f"${latex}$"


def test_a_formula_of_a_textbooks_depth_is_set():
    gaussian = (
        r"\frac{1}{\sqrt{2\pi\sigma_c^2}} e^{-\frac{1}{2}\left(\frac{x_i-\mu_c}{\sigma_c}\right)^2}"
    )
    assert (
        typeset(rf"P(c \mid x) \propto P(c) \prod_{{i=1}}^{{n}} {gaussian}", {}, True).height > 40
    )


def test_an_imported_picture_is_shrunk_and_loses_its_metadata(tmp_path):
    exif = Image.Exif()
    exif[0x013B], exif[0x0112] = "A private name", 6  # the artist, and a quarter turn
    Image.new("RGB", (3200, 1600), MAGENTA).save(tmp_path / "photo.jpg", exif=exif)
    content = imported_picture(tmp_path / "photo.jpg")
    assert Image.open(io.BytesIO(content)).size == (800, 1600)
    assert b"private" not in content
    (tmp_path / "drawing.svg").write_text("<svg/>")
    with pytest.raises(InputError, match="cannot be read as a picture"):
        imported_picture(tmp_path / "drawing.svg")
    with pytest.raises(InputError, match="over 4,096 pixels"):
        require_picture("wide", png((5000, 1)))


@pytest.mark.parametrize(("columns", "smaller"), [(2, False), (8, True)])
def test_a_wide_table_shrinks_rather_than_break_its_numbers(qapp, columns, smaller):
    shown = document("\n".join("|" + cell * columns for cell in ("mass|", "-|", "3750.25|")))
    shown.height_at(500)
    cell = shown.find("3750.25")
    assert cell.block().layout().lineCount() == 1
    assert (cell.charFormat().font().pixelSize() < shown.defaultFont().pixelSize()) == smaller


def test_text_that_is_replaced_is_freed(qtbot):
    qtbot.addWidget(view := RichText("Text"))
    shown = []
    for source in ("one", "two", "three"):
        view.show_text(LessonText(source), TextStyle(Theme(), 1.5, QSize(500, 200)))
        shown.append(view.document())
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert [isValid(each) for each in shown] == [False, False, True]
    assert view.toPlainText() == "three"
