"""Qt's offscreen platform, for the tests and the programs that they start."""

import atexit
import os
import shutil
import sys
import tempfile
from pathlib import Path


def draw_offscreen():
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    if sys.platform == "win32":
        os.environ["QT_QPA_FONTDIR"] = _font_folder()
    if sys.platform == "darwin":
        # There this platform asks for a font that no Mac has, and warns as it picks another.
        os.environ["QT_LOGGING_RULES"] = "qt.qpa.fonts.warning=false"


def _font_folder():
    """On Windows this platform finds no fonts. matplotlib brings the one that Linux tests with."""
    from matplotlib import get_data_path

    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    for name in ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf", "DejaVuSans-Oblique.ttf"):
        shutil.copy(Path(get_data_path(), "fonts", "ttf", name), folder)
    return folder
