"""How the app presents itself: its icon, its version, and the files that the Finder offers it."""

import sys
from importlib.metadata import version
from pathlib import Path

from PIL import Image

from explorer.cli.names import PROGRAM
from explorer.ui.application import NAME
from explorer.ui.widgets.markers import icon_image

ICON_SUFFIX = {"win32": ".ico", "darwin": ".icns"}.get(sys.platform, ".png")
INFO_PLIST = {
    "CFBundleExecutable": NAME,
    "LSMinimumSystemVersion": "14.0",  # as the wheels of Qt, NumPy and SciPy need
    "CFBundleDocumentTypes": [
        {
            "CFBundleTypeName": "Scene, lesson or table",
            "CFBundleTypeRole": "Editor",
            "LSHandlerRank": "Alternate",  # it is offered, and takes no file from another app
            # Tables come under any suffix, and are told apart by their content.
            "LSItemContentTypes": ["public.json", "public.delimited-values-text", "public.data"],
        }
    ],
}


def write_icon(folder: Path, suffix: str = ICON_SUFFIX) -> Path:
    """Pillow adds the smaller sizes that the format takes."""
    path, image = folder / f"icon{suffix}", icon_image("app", 1024 if suffix == ".icns" else 256)
    size = (image.width(), image.height())
    Image.frombytes("RGBA", size, bytes(image.constBits()), "raw", "BGRa").save(path)
    return path


def write_metadata(folder: Path) -> Path:
    """For `--version`. That of the installed package would also tell where the checkout was."""
    path = folder / "METADATA"
    path.write_text(f"Metadata-Version: 2.1\nName: {PROGRAM}\nVersion: {version(PROGRAM)}\n")
    return path
