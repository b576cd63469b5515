from PySide6.QtGui import QIcon

from explorer.ui.theme import Theme
from explorer.ui.widgets.markers import named_icon
from tests.driving import pixels_of


def test_an_unticked_switch_has_an_outline_and_keeps_its_height(app):
    switch = app.control("Shade by certainty")
    height = switch.sizeHint().height()
    app.menu("theme-dark")
    box = pixels_of(switch.grab().toImage())[:, :14]
    assert box.min(axis=2).max() > 100
    assert switch.sizeHint().height() == height


def test_a_disabled_icon_is_faint(qapp):
    image = named_icon("undo", Theme(dark=True)).pixmap(32, QIcon.Mode.Disabled).toImage()
    opacity = max(image.pixelColor(x, y).alphaF() for x in range(32) for y in range(32))
    assert 0.2 < opacity < 0.5
