"""`sagen run` and `sagen render`: one figure, outside any build."""

from __future__ import annotations

import argparse
import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sagen.cli.progress import progress, say
from sagen.errors import SagenError

if TYPE_CHECKING:
    from sagen.common.theme import Theme
    from sagen.figure import Figure

_NAMED_SIZES = {
    "480p": "854x480",
    "720p": "1280x720",
    "1080p": "1920x1080",
    "1440p": "2560x1440",
    "4k": "3840x2160",
}
_UNITS = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9}


def register(commands: Any) -> None:
    run = commands.add_parser("run", help="print a figure's values as JSON")
    render = commands.add_parser("render", help="write a figure as a film, a picture or a live page")
    for parser, handler in ((run, _run), (render, _render)):
        parser.add_argument("figure", type=Path, metavar="FIGURE.py")
        parser.add_argument(
            "--set", type=_setting, nargs="+", action="extend", default=[], metavar="NAME=VALUE",
            help="set a parameter, or the seed",
        )  # fmt: skip
        parser.set_defaults(handler=handler)
    add_render_options(render, required=True)


def add_render_options(parser: argparse.ArgumentParser, required: bool = False) -> None:
    add = parser.add_argument
    add("-o", "--output", type=lambda name: Path(name).absolute(), required=required, metavar="FILE",
        help=".mp4, .gif, .png, .svg, .pdf or .html; frame-%%03d.png writes numbered frames")  # fmt: skip
    add(
        "--theme", type=str.lower, choices=("light", "dark"), help="default: light; a page follows the system"
    )
    add("--size", type=_size, metavar="WxH", help="in pixels, or one of " + ", ".join(_NAMED_SIZES))
    add("--fps", type=float, metavar="N", help="frames a second")
    add("--frames", type=int, metavar="N", help="this many frames, spread over the run")
    add("--hold", type=float, metavar="SECONDS", help="stay on the last frame before looping")
    add("--max-size", type=_bytes, metavar="15MB", help="keep a GIF under this size")


def render_from(
    options: argparse.Namespace,
    figure: Figure,
    params: dict[str, Any] | None = None,
    theme: Theme | None = None,
    inputs: Callable[[], Iterable[Path]] = tuple,
) -> None:
    from sagen.export import render

    with progress(f"Writing {options.output.name}") as advance:
        render(
            figure, options.output, params=params, mode=options.theme, theme=theme, progress=advance,
            size=options.size, fps=options.fps, frames=options.frames, hold=options.hold,
            most_bytes=options.max_size, inputs=inputs,
        )  # fmt: skip


def _run(options: argparse.Namespace) -> None:
    from tempfile import TemporaryDirectory

    import msgspec

    from sagen.simulation.run import plain

    with _loaded(options.figure) as (figure, _), TemporaryDirectory() as scratch:
        params = figure.resolve(_params(options, figure))
        given = figure.record(params, Path(scratch) / "run", "frames").values()
    values = plain(given)
    if lost := [name for name in given if name not in values]:
        say(f"Left out, since JSON cannot hold them: {', '.join(lost)}.")
    lines = [
        f"  {json.dumps(name)}: {json.dumps(msgspec.json.decode(msgspec.json.encode(v)))}"
        for name, v in values.items()
    ]
    print("{\n" + ",\n".join(lines) + "\n}")


def _render(options: argparse.Namespace) -> None:
    theme = _blog_theme(options.figure)
    with _loaded(options.figure) as (figure, reads):
        fonts = list(map(Path, theme.sans_files)) if theme else []
        render_from(options, figure, _params(options, figure), theme, lambda: [*reads(), *fonts])
        data = [str(file) for file in reads() if file.suffix != ".py" and file not in fonts]
    if data and figure.runs_live and options.output.suffix.lower() == ".html":
        say(f"The page runs the simulation, so its readers get the data that it took from {', '.join(data)}")
    print(options.output)


def _blog_theme(figure: Path) -> Theme | None:
    """A figure inside a blog is drawn in that blog's colours."""
    from sagen.settings import load_settings

    folders = [folder for folder in figure.absolute().parents if folder.name == "content"]
    return next(
        (load_settings(folder.parent).theme for folder in folders if (folder / "site.toml").is_file()), None
    )


@contextmanager
def _loaded(path: Path) -> Iterator[tuple[Figure, Callable[[], list[Path]]]]:
    """A figure, run as a build's job runs it, and a way to ask which files it has read so far."""
    from tempfile import TemporaryDirectory

    from sagen.cli.interrupts import interruptible
    from sagen.figure import load_figure
    from sagen.pipeline.workers import journal
    from sagen.pipeline.workers.tracing import Tracer
    from sagen.usercode import authors_code, authors_folder

    if not path.is_file():
        raise SagenError("There is no such file.", "Name a figure's .py file.", path)
    file = path.resolve()
    with TemporaryDirectory() as scratch:
        tracer = Tracer(file.parent, file.parent, Path(scratch, "journal"))

        def reads() -> list[Path]:
            return sorted((file.parent / name).resolve() for name in journal.read(tracer.journal).reads)

        with (
            tracer.tracing(),
            authors_folder(file.parent),
            redirect_stdout(sys.stderr),  # standard output is for results, whatever the figure prints
            authors_code(file),
            interruptible(),
        ):
            figure = load_figure(file)
            for name in figure.inputs:
                tracer.declared(file.parent / name)
            yield figure, reads
        for notice in journal.read(tracer.journal).notices:
            say(notice)


def _setting(text: str) -> tuple[str, str]:
    name, equals, value = (part.strip() for part in text.partition("="))
    if not equals:
        raise argparse.ArgumentTypeError(f"write NAME=VALUE, not '{text}'")
    return name, value


def _params(options: argparse.Namespace, figure: Figure) -> dict[str, Any]:
    """Text stays as it was typed, though it may look like a number."""
    texts = {name for name, default in figure.simulation.defaults().items() if isinstance(default, str)}
    return {name: text if name in texts and text[:1] != '"' else _value(text) for name, text in options.set}


def _value(text: str) -> Any:
    for read in (int, float, json.loads, lambda word: {"true": True, "false": False}[word.lower()]):
        try:
            return read(text)
        except (ValueError, KeyError):
            continue
    return text


def _size(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"(\d+) *[x×] *(\d+)", _NAMED_SIZES.get(text.lower(), text.lower()))):
        raise argparse.ArgumentTypeError(f"write a size such as 1920x1080, not '{text}'")
    return int(match[1]), int(match[2])


def _bytes(text: str) -> float:
    match = re.fullmatch(r"(\d*\.?\d+) *([kmg]?)b?", text.lower())
    if not match or not float(match[1]):
        raise argparse.ArgumentTypeError(f"write a size such as 15MB or 800kB, not '{text}'")
    return float(match[1]) * _UNITS[match[2]]
