"""Opens image files, however they were saved, as upright RGB pictures."""

import base64
import hashlib
import io
import warnings
from functools import cached_property
from pathlib import Path
from typing import Annotated, BinaryIO

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError
from pydantic import PlainSerializer, PlainValidator

from core import limits
from core.errors import InputError
from core.evidence.geometry import Word
from core.record import Record

# Pillow knows more, but some of the rest (EPS) run other programs.
FORMATS = ("PNG", "JPEG", "WEBP", "TIFF", "GIF", "BMP", "AVIF")
PNG_URL_PREFIX = "data:image/png;base64,"


def png_bytes(image: Image.Image) -> bytes:
    buffer = io.BytesIO()
    # A profile left from a CMYK or grey original would not describe these pixels.
    image.save(buffer, "PNG", compress_level=3, icc_profile=None)
    return buffer.getvalue()


def png_url(image: Image.Image) -> str:
    return PNG_URL_PREFIX + base64.b64encode(png_bytes(image)).decode()


def _pixels(value: Image.Image | str) -> Image.Image:
    if isinstance(value, Image.Image):
        return _flattened(value)
    return _decoded(io.BytesIO(base64.b64decode(str(value).removeprefix(PNG_URL_PREFIX))), "A stored image")


class Picture(Record):
    pixels: Annotated[Image.Image, PlainValidator(_pixels), PlainSerializer(png_url, when_used="json")]
    words: tuple[Word, ...] = ()
    """The text layer, for a picture cut from a PDF."""

    @cached_property
    def digest(self) -> str:
        """Names the content, so that a picture is parsed and stored once."""
        digest = hashlib.sha256(repr((self.pixels.size, self.words)).encode())
        digest.update(self.pixels.tobytes())
        return digest.hexdigest()


def checked_size(path: Path, most_bytes: int) -> None:
    """Refuses a file that is missing, empty or too large, without reading it."""
    if not path.is_file():
        raise InputError(f"{path.name or path} is a folder, not a file." if path.is_dir() else f"No such file: {path}")
    size = path.stat().st_size
    if size == 0:
        raise InputError(f"{path.name} is empty.")
    if size > most_bytes:
        raise InputError(f"{path.name} is {size / 1e6:.1f} MB; the limit is {most_bytes // 10**6} MB.")


def open_picture(path: str | Path) -> Picture:
    path = Path(path)
    checked_size(path, limits.IMAGE_BYTES)
    return Picture(pixels=_decoded(path, path.name))


def _decoded(file: Path | BinaryIO, name: str) -> Image.Image:
    too_large = f"{name} has more pixels than the limit of {limits.IMAGE_PIXELS // 10**6} megapixels."
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(file, formats=FORMATS) as image:
            if image.width * image.height > limits.IMAGE_PIXELS:
                raise InputError(too_large)
            if image.format == "TIFF" and getattr(image, "is_animated", False):
                raise InputError(f"{name} holds several pages; save each as an image of its own.")
            return _flattened(ImageOps.exif_transpose(image))
    except Image.DecompressionBombError:
        raise InputError(too_large) from None
    except UnidentifiedImageError:
        raise InputError(f"{name} is damaged or not an image ({', '.join(FORMATS)}).") from None
    except PermissionError:
        raise InputError(f"{name} cannot be read: permission denied.") from None
    except (OSError, SyntaxError, ValueError) as error:
        raise InputError(f"{name} is cut short or damaged ({error}).") from None


def _flattened(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        # Pillow's own conversion clips at 255, which turns a 16-bit image white.
        levels = np.nan_to_num(np.asarray(image, dtype=np.float32)).clip(0)
        image = Image.fromarray((levels * (255 / (levels.max() or 1))).round().astype(np.uint8))
    if not image.has_transparency_data:
        return image if image.mode == "RGB" else image.convert("RGB")
    image = image.convert("RGBA")
    page = Image.new("RGB", image.size, "black" if _is_light_ink(image) else "white")
    page.paste(image, mask=image)
    return page


def _is_light_ink(image: Image.Image) -> bool:
    """Whether this was drawn for a dark page: it is mostly transparent, with near-white marks and no dark ones."""
    opaque = image.getchannel("A").point(lambda alpha: 255 * (alpha > 127))
    shades = image.convert("L").histogram(opaque)
    return sum(shades) < image.width * image.height / 2 and sum(shades[:64]) * 10 < sum(shades[216:])
