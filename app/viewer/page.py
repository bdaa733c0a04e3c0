"""The viewer's files, and the pages that show traces with no server."""

import html
import json
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

from app.viewer.view import bundle, numbered
from core.trace import Trace

FOLDER = Path(__file__).parent
PLOTLY = Path(str(files("plotly") / "package_data" / "plotly.min.js"))
EXPOSED = "Workbench, RunBrowser, showSaved, loaded, plotly"


def script() -> str:
    """The scripts share one scope, and expose only `ToolSciVer`."""
    body = "\n".join(map(_text, sorted(FOLDER.glob("scripts/*.js"))))
    return f'(() => {{\n"use strict";\n{body}\nwindow.ToolSciVer = {{ {EXPOSED} }};\n}})();'


def style() -> str:
    return _text(FOLDER / "viewer.css")


def standalone_page(trace: Trace) -> str:
    """One file, which may load nothing. Plotly is most of its size, so it comes only with a chart."""
    charted = any(turn.observation and turn.observation.chart for each in trace.lineage for turn in each.turns)
    shown = bundle(numbered(trace.lineage), recorded=True)
    return _page("trace", {"bundle": shown}, sources="", plotly=_text(PLOTLY) if charted else "")


def site_page(name: str, content: dict[str, Any]) -> str:
    """The page of an exported site, which may load the files beside it."""
    return _page(name, content, sources="'self' file:", plotly="")


def _page(name: str, content: dict[str, Any], **fields: str) -> str:
    # With "<" escaped, no text in a trace can close the script element that holds it.
    data = json.dumps(content).replace("<", "\\u003c")
    template = Template(_text(FOLDER / "page.html"))
    return template.substitute(fields, name=html.escape(name), style=style(), script=script(), content=data)


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8")
