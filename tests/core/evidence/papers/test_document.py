import contextlib
import os
import time

import numpy as np
import pypdfium2 as pdfium
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from core import limits
from core.errors import InputError
from core.evidence.papers.reader import is_pdf, read_paper
from tests.core.evidence.papers.typesetting import LEFT, Sheet, save

# Its keys match no password.
ENCRYPTED = b"""%PDF-1.4
1 0 obj <</Type /Catalog /Pages 2 0 R>> endobj
2 0 obj <</Type /Pages /Kids [3 0 R] /Count 1>> endobj
3 0 obj <</Type /Page /Parent 2 0 R /MediaBox [0 0 612 792]>> endobj
4 0 obj <</Filter /Standard /V 1 /R 2 /P -4 /O <KEY> /U <KEY>>> endobj
trailer <</Root 1 0 R /Encrypt 4 0 R /ID [<01> <01>]>>
%%EOF""".replace(b"KEY", b"ab" * 32)


@pytest.fixture(scope="module")
def paper(tmp_path_factory):
    sheet = Sheet().prose(LEFT, 72, 150).caption(LEFT, 170, "Table 1: Scores.").table(LEFT, 178, 200)
    return save(tmp_path_factory.mktemp("papers") / "paper.pdf", sheet)


def refusal(path):
    start = time.process_time()
    with pytest.raises(InputError) as caught:
        read_paper(path)
    assert time.process_time() - start < 3
    assert "\n" not in str(caught.value)
    return str(caught.value)


def blank(path, pages):
    with pdfium.PdfDocument.new() as pdf:
        for _ in range(pages):
            pdf.new_page(612, 792)
        pdf.save(path)
    return path


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"<html>Sign in</html>", "is not a PDF"),
        (b"%PDF-1.7\nnothing of use\n%%EOF", "damaged"),
        (ENCRYPTED, "is encrypted"),
    ],
    ids=["empty", "web page", "damaged", "encrypted"],
)
def test_unusable_files_are_refused_by_cause(tmp_path, content, cause):
    (path := tmp_path / "paper.pdf").write_bytes(content)
    assert cause in refusal(path)


@pytest.mark.parametrize("share", [0.01, 0.5, 0.99])
def test_an_unfinished_download_is_refused(paper, tmp_path, share):
    data = paper.read_bytes()
    (path := tmp_path / "paper.pdf").write_bytes(data[: int(share * len(data))])
    assert "cut short" in refusal(path)


def test_a_missing_file_and_a_folder_are_refused(tmp_path):
    assert "No such file" in refusal(tmp_path / "gone.pdf")
    assert "is a folder" in refusal(tmp_path)


def test_the_limits_are_named(tmp_path):
    path = blank(tmp_path / "long.pdf", limits.PDF_PAGES + 1)
    assert "the limit is 300" in refusal(path)
    os.truncate(path, limits.PDF_BYTES + 1)
    assert "the limit is 100 MB" in refusal(path)


def test_a_scan_is_refused_even_with_a_stamp_in_real_text(tmp_path):
    Image.new("L", (850, 1100), 240).save(tmp_path / "scan.pdf")
    assert "is a scan" in refusal(tmp_path / "scan.pdf")
    stamped = Sheet().bitmap(0, 0, 612, 792, np.full((8, 8, 3), 0.9)).text(LEFT, 780, "Downloaded from a library")
    assert "is a scan" in refusal(save(tmp_path / "stamped.pdf", stamped))


def test_pages_without_text_are_refused(tmp_path):
    assert "no text layer" in refusal(blank(tmp_path / "blank.pdf", limits.PDF_PAGES))


def test_a_pdf_is_known_by_its_content(paper, tmp_path):
    (renamed := tmp_path / "étude 1.png").write_bytes(b"\n" + paper.read_bytes() + b"\0" * 5000)
    Image.new("RGB", (4, 4)).save(tmp_path / "picture.pdf", "PNG")
    assert is_pdf(renamed)
    assert [exhibit.title for exhibit in read_paper(renamed)] == ["Table 1"]
    assert not any(map(is_pdf, [tmp_path / "picture.pdf", tmp_path / "gone.pdf", tmp_path]))


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.floats(0, 1), st.binary(min_size=1, max_size=60))
def test_damage_anywhere_gives_pictures_or_a_refusal(paper, place, noise):
    data = bytearray(paper.read_bytes())
    start = int(place * len(data))
    data[start : start + len(noise)] = noise
    (path := paper.with_name("damaged.pdf")).write_bytes(data)
    with contextlib.suppress(InputError):
        assert all(min(exhibit.picture.pixels.size) > 0 for exhibit in read_paper(path))
