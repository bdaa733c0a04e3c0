"""Reads the number that a cell or a tick label leads with."""

import math
import re
from collections.abc import Iterable

SUPERSCRIPT_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_PLAIN_EXPONENT = str.maketrans(SUPERSCRIPT_DIGITS + "⁺⁻", "0123456789+-", "^{}() ")
_PLAIN_MARKS = str.maketrans(dict.fromkeys("−–—‐‑‒－", "-") | dict.fromkeys("\u00a0\u2009\u202f", " "))

_POWER = rf"[⁺⁻]?[{SUPERSCRIPT_DIGITS}]+|\s?\^\s?[{{(]?[-+]?[0-9]+[}})]?"
_NUMBER = re.compile(
    rf"""
    [\s(\[<>≤≥⩽⩾=~∼≈*↑↓$€£¥]*
    (?P<sign>[-+])?\s?[$€£¥]?
    (?:
        10(?P<bare_power>{_POWER})
      | (?P<digits>[0-9]{{1,3}}(?:\ [0-9]{{3}})+(?![0-9])(?:[.,][0-9]+)? | [0-9]+(?:[.,][0-9]+)* | \.[0-9]+)
        (?: \s?[eE](?P<exponent>[-+]?[0-9]+)
          | \s?[×xX*·⋅]\s?10(?P<power>{_POWER}|-[0-9]+)
        )?
    )
    (?P<rest>.*)
    """,
    re.VERBOSE | re.DOTALL,
)
# In "(1.2 ± 0.1) × 10⁻³" the power belongs to the value too.
_SHARED_POWER = re.compile(rf"\s?±\s?[0-9.,]+\s?\)\s?[×xX*·⋅]\s?10(?P<power>{_POWER}|-[0-9]+)")
# "5-shot", "3D-CNN", "2021-03-04" and "1st" are names and dates that happen to start with a digit.
_NAME_ENDING = re.compile(r"-[^\W\d]|[^\W\d]+[-_][^\W\d]|[A-Za-z]+[0-9]|[-/][0-9]+[-/][0-9]|:[0-9]|(st|nd|rd|th|D)\b")
_MIDDLE_DOT = re.compile(r"(?<=[0-9])·(?!10[-^⁺⁻⁰¹²³⁴-⁹])(?=[0-9])")
_COMMA_GROUPS = re.compile(r"[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]+)?")
_POINT_GROUPS = re.compile(r"[1-9][0-9]{0,2}(\.[0-9]{3})+(,[0-9]+)?")
_DECIMAL_COMMA = re.compile(r"[0-9]+,[0-9]+")
_DECIMAL_POINT = re.compile(r"[0-9]*\.?[0-9]+")


def parse_number(text: str, *, decimal_comma: bool = False) -> float | None:
    """The leading value: 76.1 for "76.1 ± 0.3", 12 for "12 (4.5%)", None for a name such as "ResNet-50".

    Units and suffixes are not applied: "45%" is 45 and "7B" is 7. `decimal_comma` settles only what could be read
    either way, such as "1,234".
    """
    match = _match(text)
    if match is None:
        return None
    mantissa = "1" if match["bare_power"] else _plain_digits(match["digits"], decimal_comma)
    if mantissa is None:
        return None
    shared = _SHARED_POWER.match(match["rest"])
    power = match["bare_power"] or match["power"] or match["exponent"] or (shared["power"] if shared else "0")
    exponent = power.translate(_PLAIN_EXPONENT)
    value = float(f"{match['sign'] or ''}{mantissa}e{exponent}")
    return value if math.isfinite(value) else None


def uses_decimal_comma(texts: Iterable[str], default: bool = False) -> bool:
    """Whether more of these numbers can only be read with a decimal comma than only with a decimal point."""
    votes = 0
    for text in texts:
        digits = (match := _match(text)) and match["digits"]
        if digits and _plain_digits(digits, True) == _plain_digits(digits, False):
            marks = re.findall("[.,]", digits)
            if marks:
                groups_only = len(marks) > 1 and len(set(marks)) == 1
                votes += 1 if (marks[-1] == ",") != groups_only else -1
    return votes > 0 if votes else default


def _match(text: str) -> re.Match[str] | None:
    match = _NUMBER.match(_MIDDLE_DOT.sub(".", text.translate(_PLAIN_MARKS)))
    return None if match is None or _NAME_ENDING.match(match["rest"]) else match


def _plain_digits(digits: str, decimal_comma: bool) -> str | None:
    """The digits with no grouping and with a decimal point, or None for a list or a version such as "1.2.3"."""
    digits = digits.replace(" ", "")
    with_point = _COMMA_GROUPS.fullmatch(digits) or _DECIMAL_POINT.fullmatch(digits)
    with_comma = _POINT_GROUPS.fullmatch(digits) or _DECIMAL_COMMA.fullmatch(digits)
    if with_comma and (decimal_comma or not with_point):
        return digits.replace(".", "").replace(",", ".")
    return digits.replace(",", "") if with_point else None
