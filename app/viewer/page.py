"""The viewer's files, and a trace as one HTML page that works offline."""

import json
from importlib.resources import files
from pathlib import Path
from string import Template

from app.viewer.view import view_of
from core.trace import Trace

FOLDER = Path(__file__).parent
PLOTLY = Path(str(files("plotly") / "package_data" / "plotly.min.js"))
SCRIPTS = ("dom.js", "evidence.js", "plots.js", "viewer.js")


def script() -> str:
    """The scripts share one scope, and expose only `TraceViewer`."""
    body = "\n".join(_text(FOLDER / name) for name in SCRIPTS)
    return f'(() => {{\n"use strict";\n{body}\nwindow.TraceViewer = TraceViewer;\n}})();'


def style() -> str:
    return _text(FOLDER / "viewer.css")


def standalone_page(trace: Trace) -> str:
    # With "<" escaped, no text in the trace can close the script element that holds it.
    view = json.dumps(view_of(trace)).replace("<", "\\u003c")
    return Template(_text(FOLDER / "page.html")).substitute(
        style=style(), plotly=_text(PLOTLY), script=script(), view=view
    )


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8")
