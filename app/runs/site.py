"""A run as a static site. It needs no server, and opens from a disk as well."""

import json
import shutil
from collections.abc import Callable
from pathlib import Path

from tqdm import tqdm

from app.hosting.cards import space_card
from app.runs.folder import PREFIX, Run
from app.viewer import page
from app.viewer.view import bundle, displayed, numbered
from core.evidence.pictures import Picture
from core.storage import to_json
from core.trace import Trace


def write_run_site(run: Run, folder: Path, with_reviews: bool) -> int:
    """Returns the number of traces."""
    url = _prepared(folder)
    listing = run.listing(with_reviews)
    files: dict[str, str] = {}
    pages: dict[str, str] = {}
    for row in tqdm(listing["rows"], "Exporting"):
        if (key := row["id"].removeprefix(PREFIX)) not in pages:
            traces = {each: _shared(run.trace(each), with_reviews) for each in run.page_of(key)}
            pages |= dict.fromkeys(traces, f"data/{len(pages) + 1}.js")
            shown = run.bundle(traces, url)
            for view, trace in zip(shown["traces"][-len(traces) :], traces.values(), strict=True):
                files[view["id"]] = view["file"] = f"traces/{len(files) + 1}.json"
                (folder / view["file"]).write_text(to_json(trace), encoding="utf-8")
            _write_data(folder, pages[key], shown)
        row["page"] = pages[key]
    (folder / "index.html").write_text(page.site_page(listing["name"], {"listing": listing}), encoding="utf-8")
    return len(files)


def write_trace_site(trace: Trace, folder: Path, with_reviews: bool) -> int:
    url, trace = _prepared(folder), _shared(trace, with_reviews)
    shown = bundle(numbered(trace.lineage), True, url)
    shown["traces"][-1]["file"] = "traces/1.json"
    (folder / "traces/1.json").write_text(to_json(trace), encoding="utf-8")
    (folder / "index.html").write_text(page.site_page("trace", {"bundle": shown}), encoding="utf-8")
    return 1


def _prepared(folder: Path) -> Callable[[Picture], str]:
    """Returns what gives a picture its address. Each is written once, however many traces show it."""
    for name in ("data", "pictures", "traces"):
        (folder / name).mkdir()
    shutil.copyfile(page.PLOTLY, folder / "plotly.js")
    (folder / "README.md").write_text(space_card(sdk="static", app_file="index.html"), encoding="utf-8")
    written: dict[str, str] = {}

    def url(picture: Picture) -> str:
        if picture.digest not in written:
            kind, content = displayed(picture)
            written[picture.digest] = f"pictures/{picture.digest[:24]}.{kind}"
            (folder / written[picture.digest]).write_bytes(content)
        return written[picture.digest]

    return url


def _shared(trace: Trace, with_reviews: bool) -> Trace:
    """Reviews hold people's names and notes, so they are published only when asked for."""
    if with_reviews:
        return trace
    return trace.model_copy(update={"reviews": (), "parent": trace.parent and _shared(trace.parent, False)})


def _write_data(folder: Path, name: str, value: object) -> None:
    """As a script, since a page that is opened from a disk may not fetch."""
    (folder / name).write_text(f"ToolSciVer.loaded({json.dumps(name)}, {json.dumps(value)});\n", encoding="utf-8")
