"""Opens PDFs and renders their pages. Every PDFium call runs inside `Document.page`, under one lock."""

import math
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from types import TracebackType
from typing import Self

import pypdfium2 as pdfium
from PIL import Image

from core import limits
from core.errors import InputError
from core.evidence.geometry import Box
from core.evidence.pictures import checked_size

# PDFium is not thread-safe, even between documents.
_LOCK = threading.Lock()
SIGNATURE = b"%PDF-"
# Viewers accept this much stray matter before the signature.
SIGNATURE_WITHIN = 1024
# A watermark is text of at least this many points that runs at least this many degrees off level and upright.
WATERMARK_SIZE, WATERMARK_SLANT = 24, 15
# A form with more objects than this is a figure, and not worth searching for one.
WATERMARK_OBJECTS = 20


def is_pdf(path: Path) -> bool:
    """Whether the file's content is a PDF, whatever its name. False for a file that cannot be read."""
    try:
        with path.open("rb") as file:
            return SIGNATURE in file.read(SIGNATURE_WITHIN)
    except OSError:
        return False


def pdf_bytes(path: Path) -> bytes:
    checked_size(path, limits.PDF_BYTES)
    try:
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path.name} cannot be read: {error.strerror}.") from None
    if SIGNATURE not in data[:SIGNATURE_WITHIN]:
        raise InputError(f"{path.name} is not a PDF.")
    # PDFium would open what is left of an unfinished download, and the rest would be missed without a word.
    if data.rfind(b"%%EOF") <= data.rfind(b" obj"):
        raise InputError(f"{path.name} is cut short: the end of the PDF is missing.")
    return data


class Document:
    """An open PDF, for a `with` block."""

    def __init__(self, data: bytes, name: str) -> None:
        self.name = name
        with _LOCK:
            try:
                self._pdf = pdfium.PdfDocument(data)
            except pdfium.PdfiumError as error:
                if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
                    raise InputError(f"{name} is encrypted; save a copy without the password.") from None
                raise InputError(f"{name} is a damaged PDF, or one with no pages.") from None
            self.page_count = len(self._pdf)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, traceback: TracebackType | None) -> None:
        with _LOCK:
            self._pdf.close()

    @contextmanager
    def page(self, index: int) -> Iterator[pdfium.PdfPage]:
        """A page without its display rotation: the direction of its text decides which way is up."""
        with _LOCK:
            try:
                with closing(self._pdf[index]) as page:
                    page.set_rotation(0)
                    yield page
            except pdfium.PdfiumError:
                raise InputError(f"{self.name} is damaged: page {index + 1} cannot be read.") from None

    def render(self, index: int, turn: int, box: Box, scale: float) -> Image.Image:
        """The box of a page that was given `turn` clockwise quarter turns, at `scale` pixels a point."""
        with self.page(index) as page:
            width, height = page.get_size()[:: -1 if turn % 2 else 1]
            margins = (box.left, height - box.bottom, width - box.right, box.top)
            _hide_watermarks(page)
            # Annotations are the frames of links and a reader's highlights, and no part of an exhibit.
            with closing(page.render(scale, 90 * turn, margins, draw_annots=False)) as bitmap:
                return bitmap.to_pil().copy()

    def is_scan(self, index: int) -> bool:
        """Whether pictures cover most of the page."""
        with self.page(index) as page:
            images = [Box(*image.get_bounds()) for image in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])]
            return sum(box.width * box.height for box in images) > page.get_width() * page.get_height() / 2


def _hide_watermarks(page: pdfium.PdfPage, form: pdfium.PdfObject | None = None) -> None:
    """Only the page in memory changes."""
    for item in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_TEXT, pdfium.raw.FPDF_PAGEOBJ_FORM], max_depth=1, form=form):
        if isinstance(item, pdfium.PdfTextObj):
            matrix = item.get_matrix().multiply(form.get_matrix()) if form else item.get_matrix()
            slant = math.degrees(math.atan2(matrix.b, matrix.a)) % 90
            size = item.get_font_size() * math.hypot(matrix.a, matrix.b)
            if size >= WATERMARK_SIZE and WATERMARK_SLANT < slant < 90 - WATERMARK_SLANT:
                pdfium.raw.FPDFPageObj_SetIsActive(item, False)
        elif not form and pdfium.raw.FPDFFormObj_CountObjects(item) <= WATERMARK_OBJECTS:
            _hide_watermarks(page, item)
