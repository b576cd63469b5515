"""The pictures that a lesson holds: PNG or JPEG, which can name nothing outside themselves."""

import io
import warnings
from pathlib import Path

from explorer.core.errors import InputError

MOST_PICTURE_BYTES = 10_000_000
MOST_SIDE = 4096
_STORED_SIDE = 1600  # enough to fill a projector
_PHOTO_BYTES = 500_000  # a PNG larger than this is tried as a JPEG


def require_picture(name: str, content: bytes) -> None:
    """Raise an InputError unless it is a PNG or JPEG within the limits. Only its header is read."""
    from PIL import Image

    if len(content) > MOST_PICTURE_BYTES:
        raise InputError(f"the picture {name!r} is over the limit of 10 MB.")
    try:
        with warnings.catch_warnings(action="ignore"):
            size = Image.open(io.BytesIO(content), formats=("PNG", "JPEG")).size
    except (OSError, ValueError, Image.DecompressionBombError):
        raise InputError(f"the picture {name!r} is not a PNG or JPEG that can be shown.") from None
    if max(size) > MOST_SIDE:
        raise InputError(f"the picture {name!r} is over {MOST_SIDE:,} pixels wide or high.")


def imported_picture(path: Path) -> bytes:
    """An image file as it is stored: upright, of a screen's size, and without its metadata."""
    from PIL import Image, ImageOps

    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(path, formats=("PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF")) as opened,
        ):
            image = ImageOps.exif_transpose(opened).convert("RGBA")
    except (OSError, ValueError, Image.DecompressionBombError):
        raise InputError(f"{path.name} cannot be read as a picture; try a PNG or JPEG.") from None
    image.thumbnail((_STORED_SIDE, _STORED_SIDE), Image.Resampling.LANCZOS)
    # On white, since a drawing in black on nothing would vanish in the dark theme.
    flat = Image.new("RGB", image.size, "white")
    flat.paste(image, mask=image)
    content = io.BytesIO()
    flat.save(content, "PNG")
    if content.tell() > _PHOTO_BYTES:
        content = io.BytesIO()
        flat.save(content, "JPEG", quality=90)
    return content.getvalue()
