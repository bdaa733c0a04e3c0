import sys

import pytest
from PIL import Image

from core.errors import InputError
from core.evidence import ocr
from tests.core.evidence.tables.drawing import Sheet


@pytest.fixture
def sheet():
    return Sheet([100, 320], 2).fill([["Top-5", "-0.25"], ["Recall", "97.5%"]])


def test_words_are_found_where_they_were_drawn_and_nothing_is_printed(sheet, capfd):
    found = {word.text: word for word in ocr.read_words(sheet.image)}
    assert set(found) == {word.text for word in sheet.words}
    assert all(found[word.text].box.contains(*word.box.centre) for word in sheet.words)
    assert capfd.readouterr() == ("", "")


def test_readings_keep_their_order_among_empty_crops(sheet):
    first, second = (sheet.image.crop(word.box) for word in sheet.words[2:])
    readings = ocr.recognise([second, Image.new("L", (0, 5)), Image.new("L", (40, 20), 255), first])
    assert [text for text, _ in readings] == ["97.5%", "", "", "Recall"]
    assert [round(confidence) for _, confidence in readings] == [1, 0, 0, 1]


@pytest.mark.parametrize("size", [(1, 1), (3000, 1), (1, 3000)])
def test_a_sliver_has_no_words(size):
    assert ocr.read_words(Image.new("RGB", size, "white")) == []


@pytest.mark.parametrize(
    ("engine", "folder", "cause"),
    [
        ("tesseract", False, "rapidocr or paddleocr"),
        ("rapidocr", True, "needs TOOLSCIVER_OCR=paddleocr"),
        ("paddleocr", False, r"install toolsciver\[paddleocr\]"),
        ("paddleocr", True, "No such OCR model file"),
    ],
)
def test_a_bad_setting_names_its_cause(sheet, monkeypatch, tmp_path, engine, folder, cause):
    monkeypatch.setitem(sys.modules, "paddleocr", None)
    monkeypatch.setenv("TOOLSCIVER_OCR", engine)
    monkeypatch.setenv("TOOLSCIVER_OCR_MODELS", str(tmp_path) if folder else "")
    with pytest.raises(InputError, match=cause):
        ocr.read_words(sheet.image)
