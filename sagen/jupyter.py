"""A figure as a notebook's output: the page that `sagen render` writes, in a frame of its own."""

from __future__ import annotations

import base64
import html
import sys
from pathlib import Path
from pprint import pformat
from tempfile import TemporaryDirectory
from typing import Any

from sagen.backdrop.adopted.playback import GlobalState
from sagen.common import bundled
from sagen.errors import SagenError
from sagen.export import render
from sagen.figure import Figure


def display_data(figure: Figure) -> dict[str, Any]:
    """The figure by media type. A mistake is printed plainly, as on the command line."""
    # Running a figure seeds the global generators, which the notebook's other cells use too.
    with TemporaryDirectory() as scratch, GlobalState.now().restored():
        try:
            return _values(figure, Path(scratch)) if figure.kind == "values" else _page(figure, Path(scratch))
        except SagenError as error:
            print(error, file=sys.stderr)
            return {"text/plain": "<sagen.Figure that could not be shown>"}


def _values(figure: Figure, scratch: Path) -> dict[str, Any]:
    return {"text/plain": pformat(figure.record(figure.resolve({}), scratch / "run", "frames").values())}


def _page(figure: Figure, scratch: Path) -> dict[str, Any]:
    render(figure, scratch / "figure.html")
    render(figure, scratch / "figure.png")
    fitting = (bundled.TEMPLATES / "notebook-output.html").read_text(encoding="utf-8")
    head, end, tail = (scratch / "figure.html").read_text(encoding="utf-8").rpartition("</body>")
    title = figure.alt or "A sagen figure"
    return {
        "text/html": (
            f'<iframe title="{html.escape(title)}" srcdoc="{html.escape(head + fitting + end + tail)}" '
            'style="width:100%;max-width:800px;height:600px;border:0"></iframe>'
        ),
        "image/png": base64.b64encode(
            (scratch / "figure.png").read_bytes()
        ).decode(),  # where scripts cannot run
        "text/plain": f"<{title}>",
    }
