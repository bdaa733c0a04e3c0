"""The project's own example pictures, which it draws itself."""

from core.evidence.pictures import open_picture
from core.policies.card import ASSETS

TRIAL, ACCURACY, LOSS, YIELDS, CELLS = (
    ASSETS / "examples" / f"{name}.png" for name in ("trial", "accuracy", "loss", "yields", "cells")
)


def pictures(*paths):
    return list(map(open_picture, paths))
