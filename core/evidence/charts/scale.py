"""Turns tick labels into a map between pixels and values."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from core.evidence.charts.sheet import Label
from core.evidence.numbers import SUPERSCRIPT_DIGITS, parse_number, uses_decimal_comma

MAGNITUDES = {
    **dict.fromkeys(("k", "K", "thousand"), 1e3),
    **dict.fromkeys(("M", "million", "mn"), 1e6),
    **dict.fromkeys(("B", "G", "billion", "bn"), 1e9),
    **dict.fromkeys(("T", "trillion"), 1e12),
}
MARK_ERROR = 1.3  # pixels: renderers snap both ticks and marks to the pixel grid
NEIGHBOURS = 4  # a line through two ticks further apart than this adds no new candidate
_MAGNITUDE = re.compile(rf"[0-9]\s?({'|'.join(MAGNITUDES)})(?:\b|(?<=ion))")
_QUANTITY = re.compile(
    rf"""[-−–+]?\s?[$€£¥]?[-−–]?[0-9.][0-9., ]*
    ([eE][-−+]?[0-9]+ | ([×x]\s?10)?[⁻{SUPERSCRIPT_DIGITS}]+)?
    (\s?[^0-9\s(/:-][^0-9]{{0,18}}[23]?)?""",
    re.VERBOSE,
)
_GROUPED = re.compile(r"[-−$€£ ]*[1-9][0-9]{0,2}([.,][0-9]{3})+")
_MULTIPLIER = re.compile(
    rf"(?:(1e[-−]?[0-9]+)|\(?[×x]\s?(10[⁻{SUPERSCRIPT_DIGITS}]+)\)?)?([-−+][0-9.]+(?:e[-−]?[0-9]+)?)?"
)


@dataclass(frozen=True)
class Scale:
    slope: float
    offset: float
    log: bool
    ticks: tuple[Label, ...]
    positions: tuple[float, ...]
    values: tuple[float, ...]
    error: float
    """How far the ticks lie from the fitted line, in pixels."""

    def value(self, position: float) -> float:
        level = self.slope * position + self.offset
        return 10 ** min(level, 300) if self.log else level

    def position(self, value: float) -> float:
        return ((math.log10(value) if self.log else value) - self.offset) / self.slope

    def tolerance(self, position: float, doubt: float = 0) -> float:
        """How far a value read here may be off, where the mark's own place is in doubt by so many pixels."""
        reach = self.error + MARK_ERROR + doubt
        return abs(self.value(position + reach) - self.value(position - reach)) / 2

    @property
    def step(self) -> float:
        """The pixels from one tick to the next."""
        return float(np.median(np.diff(sorted(self.positions))))

    @property
    def is_regular(self) -> bool:
        """Whether the ticks come in steps, as an axis's do and numbers printed at marks do not."""
        steps = np.diff(sorted(set(self.values)))
        multiples = steps / np.sort(steps)[(len(steps) - 1) // 2]
        return self.log or bool(np.mean(np.abs(multiples - np.maximum(multiples.round(), 1)) < 0.06) >= 0.7)


def magnitude(text: str) -> tuple[str, float]:
    """The word or letter that multiplies a number, and its worth."""
    match = _MAGNITUDE.search(text)
    return (match[1], MAGNITUDES[match[1]]) if match else ("", 1)


def tick_value(text: str, *, decimal_comma: bool = False) -> float | None:
    """The value of "1.2 million" or "40%", but none for a range, a date or a name."""
    text = "0" + text[1:] if re.fullmatch(r"[OoθØ]%?", text) else text
    number = parse_number(text, decimal_comma=decimal_comma) if _QUANTITY.fullmatch(text) else None
    return None if number is None else number * magnitude(text)[1]


def tick_values(texts: Sequence[str]) -> list[float | None]:
    """The values of one axis's labels, which between them settle what a point or a comma means."""
    grouped = [text for text in texts if _GROUPED.fullmatch(text)]
    # "20.000" is twenty thousand beside a bare 0 or 500, or beside "30,000": OCR mistakes commas for points.
    whole = any(text.isdigit() or "," in text for text in texts) or all(text.endswith("000") for text in grouped)
    if whole and grouped and not any(re.search(r"[.,]", text) for text in texts if text not in grouped):
        texts = [re.sub(r"[.,]", "", text) for text in texts]
    comma = uses_decimal_comma(texts)
    return [tick_value(text, decimal_comma=comma) for text in texts]


def fit_scale(labels: Sequence[Label], positions: Sequence[float], unit: float) -> Scale | None:
    """The linear or logarithmic scale that most of the labels lie on. `unit` is the height of their letters."""
    slack = max(2.5, 0.3 * unit)
    values = tick_values([label.text for label in labels])
    ticks = [
        (place, value, label)
        for place, value, label in zip(positions, values, labels, strict=True)
        if value is not None
    ]
    ticks.sort(key=lambda tick: tick[0])
    powers = sum(label.text[:2] == "10" and label.text[-1] in SUPERSCRIPT_DIGITS for label in labels)
    fits = [_consensus(ticks, slack, log=log) for log in ((True,) if powers * 2 > len(ticks) else (False, True))]
    # Any short stretch of a linear axis also looks logarithmic, so the linear fit wins ties.
    return max(filter(None, fits), key=lambda fit: len(fit.ticks) - fit.log * 0.5 - fit.error / slack, default=None)


def best_snap(scale: Scale, candidates: Iterable[Sequence[float]], reach: float) -> Scale | None:
    """The scale fitted again to whichever set of tick marks or grid lines agrees best with its labels."""
    fits = [fit for marks in candidates if (fit := _snapped(scale, marks, reach))]
    return max(fits, key=lambda fit: fit[0])[1] if fits else None


def _snapped(scale: Scale, marks: Sequence[float], reach: float) -> tuple[float, Scale] | None:
    if not len(marks):
        return None
    places = np.array([scale.position(value) for value in scale.values])
    shifts = np.subtract.outer(np.asarray(marks), places)
    nearest = shifts[np.abs(shifts).argmin(axis=0), np.arange(len(places))]
    near = np.sort(nearest[np.abs(nearest) < min(reach, 0.48 * scale.step)])
    usual = near[len(near) // 2] if len(near) else np.inf
    agree = np.abs(nearest - usual) <= max(2, 2 * scale.error)
    if agree.sum() < max(2, len(places) / 2):
        return None
    slope, offset, error = _line((places + nearest)[agree], np.array(scale.values)[agree], scale.log)
    fitted = replace(scale, slope=slope, offset=offset, error=error, positions=tuple(places + usual))
    return agree.mean() - abs(usual) / reach / 2 - error / 4, fitted


def multiplied(scale: Scale, text: str) -> Scale | None:
    """The scale under a note at the end of its axis, such as "1e7", "×10⁴" or "+2e3"; None for any other text."""
    match = _MULTIPLIER.fullmatch(text.replace(" ", "").replace("le", "1e"))
    if not match or scale.log or not (match[1] or match[2] or "e" in (match[3] or "") or text.startswith("+")):
        return None
    factor, shift = parse_number(match[1] or match[2] or "1") or 1, parse_number(match[3] or "0") or 0
    values = tuple(value * factor + shift for value in scale.values)
    return replace(scale, slope=scale.slope * factor, offset=scale.offset * factor + shift, values=values)


def rounded(value: float, tolerance: float) -> tuple[float, float]:
    """The value cut to the tolerance's first digit (its second, after a 1 or 2), and the tolerance widened."""
    digits = -math.floor(math.log10(tolerance / 3))
    short = round(value, digits) + 0.0
    return short, float(f"{tolerance + abs(short - value):.2g}")


def _consensus(ticks: Sequence[tuple[float, float, Label]], slack: float, *, log: bool) -> Scale | None:
    ticks = [tick for tick in ticks if tick[1] > 0 or not log]
    positions, values = np.array([tick[:2] for tick in ticks]).reshape(-1, 2).T
    levels = np.log10(values) if log else values
    best, best_merit = None, 0.0
    for first, second in combinations(range(len(ticks)), 2):
        run = positions[second] - positions[first]
        if second - first > NEIGHBOURS or levels[first] == levels[second] or run < 2 * slack:
            continue
        misses = np.abs(
            positions[first] + (levels - levels[first]) * run / (levels[second] - levels[first]) - positions
        )
        inliers = misses <= slack
        # Labels passed over between two ticks count against the fit: they may belong to another panel.
        span = np.flatnonzero(inliers)
        merit = inliers.sum() - 0.4 * (span[-1] - span[0] + 1 - len(span)) - misses[inliers].mean() / slack / 4
        if merit > best_merit:
            best, best_merit = inliers, merit
    if best is None:
        return None
    slope, offset, error = _line(positions[best], values[best], log)
    labels = tuple(tick[2] for tick, inlier in zip(ticks, best, strict=True) if inlier)
    return Scale(slope, offset, log, labels, tuple(positions[best].tolist()), tuple(values[best].tolist()), error)


def _line(positions: np.ndarray, values: np.ndarray, log: bool) -> tuple[float, float, float]:
    levels = np.log10(values) if log else values
    spread = positions - positions.mean()
    slope = float(spread @ (levels - levels.mean()) / (spread @ spread))
    offset = float(levels.mean() - slope * positions.mean())
    return slope, offset, float(np.abs((levels - offset) / slope - positions).mean())
