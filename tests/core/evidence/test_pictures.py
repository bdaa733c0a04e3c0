import io

import numpy as np
import pytest
from PIL import Image, ImageOps

from core.errors import InputError
from core.evidence.pictures import open_picture
from core.evidence.tables.reader import read_table
from tests.drawn import TRIAL
from train.generate import examples

CLEAN = Image.open(TRIAL).convert("RGB")


def ink_on_nothing(colour):
    image = Image.new("RGBA", CLEAN.size, colour)
    image.putalpha(ImageOps.invert(CLEAN.convert("L")))
    return image


def rotated_by_exif(path):
    exif = Image.Exif()
    exif[0x0112] = 6
    CLEAN.transpose(Image.Transpose.ROTATE_90).save(path, quality=95, exif=exif)


SAVED = {
    "transparent.png": ink_on_nothing("black").save,
    "white on transparent.png": ink_on_nothing("white").save,
    "transparent palette.png": ink_on_nothing("black").quantize(32).save,
    "palette.gif": CLEAN.quantize(32).save,
    "cmyk.jpg": lambda path: CLEAN.convert("CMYK").save(path, quality=95),
    "16 bit.png": Image.fromarray(np.asarray(CLEAN.convert("L"), np.uint16) * 257).save,
    "float.tiff": Image.fromarray(np.asarray(CLEAN.convert("L"), np.float32) / 255).save,
    "Résumé des essais.WEBP": CLEAN.save,
    "lzw.tif": lambda path: CLEAN.save(path, compression="tiff_lzw"),
    "phone.jpeg": rotated_by_exif,
    "really a png.jpg": lambda path: CLEAN.save(path, "PNG"),
}


@pytest.mark.parametrize("name", SAVED)
def test_an_image_as_people_save_it_reads_like_a_clean_one(name, tmp_path):
    SAVED[name](tmp_path / name)
    assert read_table(open_picture(tmp_path / name)).grid == examples.TRIAL


def test_the_digest_follows_the_pixels_and_not_the_file(tmp_path):
    CLEAN.save(tmp_path / "same.bmp")
    ImageOps.mirror(CLEAN).save(tmp_path / "other.png")
    assert open_picture(TRIAL).digest == open_picture(tmp_path / "same.bmp").digest
    assert open_picture(TRIAL).digest != open_picture(tmp_path / "other.png").digest


def saved(image, kind, **options):
    image.save(buffer := io.BytesIO(), kind, **options)
    return buffer.getvalue()


BAD = {
    "is empty": lambda: b"",
    "not an image": lambda: b"claim,label\n",
    "cut short": lambda: TRIAL.read_bytes()[:4000],
    "limit is 50 MB": lambda: bytes(50_000_001),
    "limit of 100 megapixels": lambda: saved(Image.new("1", (10_001, 10_000)), "PNG"),
    "more pixels than the limit": lambda: saved(Image.new("1", (20_000, 10_000)), "PNG"),
    "several pages": lambda: saved(CLEAN, "TIFF", save_all=True, append_images=[CLEAN]),
}


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_file_is_refused_by_name_and_cause(cause, tmp_path):
    (tmp_path / "upload.png").write_bytes(BAD[cause]())
    with pytest.raises(InputError, match=f"^upload.png .*{cause}"):
        open_picture(tmp_path / "upload.png")


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP", "TIFF", "GIF", "BMP"])
@pytest.mark.parametrize("kept", [0.001, 0.5, 0.9])
def test_a_file_cut_short_is_refused_in_every_format(kind, kept, tmp_path):
    whole = saved(CLEAN, kind)
    (tmp_path / "cut").write_bytes(whole[: int(len(whole) * kept)])
    with pytest.raises(InputError, match="damaged"):
        open_picture(tmp_path / "cut")
