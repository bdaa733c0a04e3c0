"""Copies what a Space needs into a folder, ready for `hf upload`."""

import re
import shutil
from pathlib import Path

from app.hosting.cards import space_card
from core.errors import InputError

PROJECT = Path(__file__).parents[2]
PACKAGES = ("app", "core", "train", "assets")
# The newest that ZeroGPU takes.
PYTHON = "3.12"
ENTRY = "from app.hosting.zerogpu import main\n\nmain()\n"


def stage(kind: str, folder: Path) -> None:
    if not (PROJECT / "Dockerfile").is_file():
        raise InputError("A Space is staged from a checkout of the project, not from an installed copy.")
    for package in PACKAGES:
        shutil.copytree(PROJECT / package, folder / package, ignore=shutil.ignore_patterns("__pycache__", ".*"))
    shutil.copyfile(PROJECT / "LICENSE", folder / "LICENSE")
    if kind == "docker":
        for name in ("Dockerfile", ".dockerignore", "pyproject.toml", "requirements.txt"):
            shutil.copyfile(PROJECT / name, folder / name)
        card = space_card(sdk="docker", app_port=7860)
    else:
        needed = (PROJECT / "requirements.txt").read_text(encoding="utf-8").partition("# Checks")[0]
        (folder / "requirements.txt").write_text(f"{needed.rstrip()}\nspaces\n", encoding="utf-8")
        # A Space's usual app.py would hide the package of that name.
        (folder / "space.py").write_text(ENTRY, encoding="utf-8")
        (gradio,) = re.findall("^gradio==(.+)", needed, re.MULTILINE)
        card = space_card(sdk="gradio", sdk_version=gradio, python_version=PYTHON, app_file="space.py")
    (folder / "README.md").write_text(card, encoding="utf-8")
