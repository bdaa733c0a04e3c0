"""The two labels, and the ways people write them."""

from core.errors import InputError

SUPPORTED, REFUTED = LABELS = ("supported", "refuted")
INCONCLUSIVE = "inconclusive"
SPELLINGS = {
    **dict.fromkeys(["supported", "support", "supports", "true", "yes", "entailed"], SUPPORTED),
    **dict.fromkeys(["refuted", "refute", "refutes", "false", "no", "not supported", "unsupported"], REFUTED),
    **dict.fromkeys(["contradict", "contradicted", "non support"], REFUTED),
}


def label_of(text: str) -> str | None:
    """The whole text must be a label: a "yes" somewhere in a sentence is not one."""
    return SPELLINGS.get(" ".join(text.casefold().replace("_", " ").split()).strip(" .*\"'"))


def checked_label(text: str) -> str:
    if label := label_of(text):
        return label
    raise InputError(f"The label must be {SUPPORTED} or {REFUTED}, not {text[:40]!r}.")
