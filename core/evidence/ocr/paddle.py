"""The optional engine: PaddleOCR's own detector and recogniser, on ONNX Runtime."""

import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import yaml
from PIL import Image

from core.errors import InputError
from core.evidence.geometry import Box

MODEL_FILES = ("inference.onnx", "inference.yml")


class PaddleEngine:
    def __init__(self, folder: Path | None) -> None:
        """Without a folder, PaddleOCR downloads its default models from its hub."""
        detector, recogniser = (_model(folder / part) if folder else {} for part in ("det", "rec"))
        try:
            from paddleocr import TextDetection, TextRecognition
        except ImportError as error:
            raise InputError(f"PaddleOCR cannot be imported ({error}); install toolsciver[paddleocr].") from None
        try:
            self._detector = TextDetection(engine="onnxruntime", **detector)
            self._recogniser = TextRecognition(engine="onnxruntime", **recogniser)
        except Exception as error:  # its downloader raises the bare class
            raise InputError(f"PaddleOCR cannot load its models: {' '.join(str(error).split())}") from error
        self._running = threading.Lock()  # a predictor keeps state between calls

    def detect(self, image: Image.Image) -> list[Box]:
        with self._running:
            [found] = self._detector.predict(_bgr(image))
        return [Box(*corners.min(axis=0).tolist(), *corners.max(axis=0).tolist()) for corners in found["dt_polys"]]

    def recognise(self, crops: Sequence[Image.Image]) -> list[tuple[str, float]]:
        with self._running:
            results = self._recogniser.predict([_bgr(crop) for crop in crops])
        return [(result["rec_text"], float(result["rec_score"])) for result in results]


def _model(folder: Path) -> dict[str, Any]:
    """The arguments that name a saved model."""
    for name in MODEL_FILES:
        if not (folder / name).is_file():
            raise InputError(f"No such OCR model file: {folder / name}")
    try:
        name = yaml.safe_load((folder / "inference.yml").read_bytes())["Global"]["model_name"]
    except (yaml.YAMLError, KeyError, TypeError):
        raise InputError(f"{folder / 'inference.yml'} does not give Global.model_name.") from None
    return {"model_name": name, "model_dir": str(folder)}


def _bgr(image: Image.Image) -> np.ndarray:
    return np.ascontiguousarray(np.asarray(image.convert("RGB"))[..., ::-1])
