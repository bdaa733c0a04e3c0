"""The default engine: the PP-OCRv6 models that rapidocr ships, run directly on ONNX Runtime.

rapidocr's own pipeline pads every crop to 320 pixels and enlarges every picture to 736, which costs several times
the work that short table cells and tick labels need.
"""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files

import numpy as np
import onnxruntime
from PIL import Image
from rapidocr.ch_ppocr_det.utils import DBPostProcess

from core.evidence.geometry import Box

MODELS = files("rapidocr") / "models"
LINE_HEIGHT = 48  # fixed by the recogniser
LINE_WIDTHS = (16, 4800)  # it needs two output steps, and its attention is quadratic in the width
DETECTOR_STRIDE = 32
DETECTOR_PIXELS = (500_000, 2_000_000)  # small print needs enlarging; past the upper bound only the time grows
MOST_ENLARGEMENT = 3
MOST_WORKERS = 8
# Most of the alphabet is Chinese and Japanese, and a blurred "***" or "±" resembles some of it. Clear text still wins.
FIRST_CJK = "\u2e80"
CJK_PRIOR = 0.02


class RapidEngine:
    def __init__(self) -> None:
        workers = min(os.cpu_count() or 1, MOST_WORKERS)
        self._detector = _session("PP-OCRv6_det_small.onnx", threads=workers)
        self._regions = DBPostProcess(box_thresh=0.5, unclip_ratio=1.6, use_dilation=True, max_candidates=3000)
        # One crop to a core beats padded batches on a CPU, and a reading never depends on its neighbours.
        self._recogniser = _session("PP-OCRv6_rec_small.onnx", threads=1)
        self._workers = workers
        characters = self._recogniser.get_modelmeta().custom_metadata_map["character"].splitlines()
        self._alphabet = np.array(["", *characters, " "])
        self._priors = np.array([1, *(CJK_PRIOR if symbol >= FIRST_CJK else 1 for symbol in characters), 1], np.float32)

    def detect(self, image: Image.Image) -> list[Box]:
        pixels = image.width * image.height
        scale = min((np.clip(pixels, *DETECTOR_PIXELS) / pixels) ** 0.5, MOST_ENLARGEMENT)
        width, height = (max(round(side * scale / DETECTOR_STRIDE), 1) * DETECTOR_STRIDE for side in image.size)
        heat = _run(self._detector, image, width, height)
        corners, _ = self._regions(heat, (image.height, image.width))
        return [Box(*quad.min(axis=0).tolist(), *quad.max(axis=0).tolist()) for quad in corners]

    def recognise(self, crops: Sequence[Image.Image]) -> list[tuple[str, float]]:
        with ThreadPoolExecutor(self._workers) as pool:
            return list(pool.map(self._read_line, crops))

    def _read_line(self, crop: Image.Image) -> tuple[str, float]:
        width = int(np.clip(round(crop.width * LINE_HEIGHT / crop.height), *LINE_WIDTHS))
        steps = _run(self._recogniser, crop, width, LINE_HEIGHT)[0]
        best = (steps * self._priors).argmax(axis=1)
        # CTC: a character is emitted where the best class changes to one that is not the blank.
        emitted = (best != 0) & (np.diff(best, prepend=0) != 0)
        text = "".join(self._alphabet[best[emitted]])
        return (text, float(steps[emitted, best[emitted]].mean())) if text else ("", 0.0)


def _session(model: str, threads: int) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    options.intra_op_num_threads = threads
    # Idle threads that spin would take the cores from the language model.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(str(MODELS / model), options, providers=["CPUExecutionProvider"])


def _run(session: onnxruntime.InferenceSession, image: Image.Image, width: int, height: int) -> np.ndarray:
    """Both networks take BGR planes scaled to [-1, 1]."""
    resized = image.convert("RGB").resize((width, height), Image.Resampling.BICUBIC)
    planes = np.asarray(resized, dtype=np.float32).transpose(2, 0, 1)[None, ::-1] / 127.5 - 1
    return session.run(None, {"x": planes})[0]
