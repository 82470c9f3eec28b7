"""Films are checked by decoding them."""

import re
from io import BytesIO

import imageio_ffmpeg
import numpy as np
import pytest
from PIL import Image, ImageSequence
from resvg_py import svg_to_bytes

import sagen
from sagen.common.theme import DARK, LIGHT


def slide(frames: int = 45):
    for x in np.linspace(0.1, 0.9, frames):
        yield {"x": x}


def draw(scene, run):
    ax = scene.axes()
    ax.set(xlim=(0, 1), ylim=(0, 1), position=(0, 0, 1, 1))
    ax.set_axis_off()
    scene.points(ax, "x", 0.5, size=60, shape="square", color="orange")
    scene.text(ax, "still words", 0.5, 0.9)


FIGURE = sagen.Figure(slide, draw)


def rgb(color):
    return np.array(list(bytes.fromhex(color[1:])))


def decode(path):
    video = imageio_ffmpeg.read_frames(
        str(path), output_params=["-sws_flags", "accurate_rnd+full_chroma_int"]
    )
    about = next(video)
    return about, [np.frombuffer(frame, np.uint8).reshape(*about["size"][::-1], 3) for frame in video]


def square_at(frame, palette=LIGHT):
    columns = np.nonzero(np.abs(frame - rgb(palette.orange)).sum(axis=2) < 30)[1]
    return columns.mean() / frame.shape[1]


def gif_frames(path):
    with Image.open(path) as gif:
        return [(np.asarray(f.convert("RGB")), f.info["duration"]) for f in ImageSequence.Iterator(gif)]


@pytest.mark.parametrize(("mode", "palette"), [("light", LIGHT), ("dark", DARK)])
def test_an_mp4_plays_everywhere_and_has_the_pages_colours(tmp_path, mode, palette):
    sagen.render(FIGURE, path := tmp_path / "a b%d.mp4", mode=mode)
    about, frames = decode(path)
    assert (about["size"], about["codec"], about["duration"], len(frames)) == ((1280, 720), "h264", 1.5, 45)
    assert about["pix_fmt"].startswith("yuv420p(tv, bt709")
    data = path.read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")
    assert b"nclx\0\1\0\x0d\0\1" in data  # BT.709 primaries, the sRGB curve, BT.709 matrix
    for frame in (frames[0], frames[-1]):
        assert np.abs(frame[600:, 100:300] - rgb(palette.background)).max() <= 1
    assert [square_at(frames[i], palette) for i in (0, 22, 44)] == pytest.approx([0.1, 0.5, 0.9], abs=0.005)


@pytest.mark.parametrize("size", [(854, 480), (1920, 1080), (3840, 2160), (720, 720), (720, 1280)])
def test_a_film_has_exactly_the_size_asked_for_and_scales_to_it(tmp_path, size):
    sagen.render(sagen.Figure(slide, draw, hold=1), path := tmp_path / "film.mp4", size=size, frames=2)
    about, frames = decode(path)
    assert (about["size"], len(frames)) == (size, 2)
    side = (np.abs(frames[1] - rgb(LIGHT.orange)).sum(axis=2) < 60).any(axis=0).sum()
    assert 0.9 * 60 / 768 - 0.005 < side / size[0] < 0.9 * 60 / 360 + 0.005


@pytest.mark.parametrize("fps", [7, 30, 60])
def test_a_gif_lasts_as_long_as_its_video(tmp_path, fps):
    options = {"size": (320, 180), "fps": fps, "hold": 1}
    for name in ("film.mp4", "film.gif"):
        sagen.render(FIGURE, tmp_path / name, **options)
    frames, delays = zip(*gif_frames(tmp_path / "film.gif"), strict=True)
    assert square_at(frames[-1]) == pytest.approx(0.9, abs=0.005)
    assert min(delays) >= 20 and delays[-1] >= 980
    assert sum(delays) / 1000 == pytest.approx(decode(tmp_path / "film.mp4")[0]["duration"], abs=0.011)


@pytest.mark.parametrize("frames", [1, 5])
def test_a_video_holds_its_last_frame(tmp_path, frames):
    figure = sagen.Figure(slide, draw, params={"frames": frames}, fps=10, hold=1.5)
    sagen.render(figure, tmp_path / "film.mp4", size=(320, 180))
    places = [square_at(frame) for frame in decode(tmp_path / "film.mp4")[1]]
    moving = np.linspace(0.1, 0.9, frames)
    assert places == pytest.approx([*moving, *[moving[-1]] * 15], abs=0.01)


def test_a_gif_shows_what_changed_in_frames_that_came_too_soon(tmp_path):
    def fill(rng):
        cells = np.zeros(200)
        for cell in rng.permutation(200)[:60]:
            cells[cell] = 1
            yield {"cells": cells.reshape(10, 20)}

    figure = sagen.Figure(
        fill, lambda scene, run: scene.raster(scene.axes(), "cells", colors=["background", "text"]), hold=0.1
    )
    sagen.render(figure, tmp_path / "film.gif", size=(333, 181), fps=120)
    sagen.render(figure, tmp_path / "last.png", size=(333, 181))
    frames = gif_frames(tmp_path / "film.gif")
    assert len(frames) < 40
    assert np.abs(frames[-1][0] - np.asarray(Image.open(tmp_path / "last.png"), int)).max() < 16


def test_a_gif_has_exact_colours_and_does_not_flicker(tmp_path):
    sagen.render(FIGURE, tmp_path / "film.gif", size=(641, 361), mode="dark")
    sagen.render(FIGURE, tmp_path / "last.png", size=(641, 361), mode="dark")
    frames = [frame for frame, _ in gif_frames(tmp_path / "film.gif")]
    assert all(np.array_equal(frame[:100], frames[0][:100]) for frame in frames)
    assert np.array_equal(frames[-1][-1, -1], rgb(DARK.background))
    assert np.abs(frames[-1] - np.asarray(Image.open(tmp_path / "last.png"), int)).max() < 16


def noise(rng):
    for _ in range(30):
        yield {"cells": rng.random((40, 70))}


@pytest.mark.parametrize("size", [None, (640, 360)])
def test_a_gif_is_kept_under_a_size_and_keeps_its_length(tmp_path, size):
    figure = sagen.Figure(noise, lambda scene, run: scene.raster(scene.axes(), "cells", colors="viridis"))
    sagen.render(figure, path := tmp_path / "noise.gif", size=size, most_bytes=200_000)
    frames = gif_frames(path)
    assert 60_000 < path.stat().st_size <= 200_000
    assert sum(delay for _, delay in frames) == 1000
    assert size is None or frames[0][0].shape[:2] == size[::-1]


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("film.mp4", {"size": (853, 480)}, "Use 854x480"),
        ("film.mp4", {"size": (100_000, 100_000)}, "out of range"),
        ("film.mp4", {"frames": 10**9}, "100,000"),
        ("film.mp4", {"fps": 0}, "frames a second"),
        ("film.giff", {}, "Did you mean 'gif'"),
        ("film.gif", {"most_bytes": 100, "frames": 2}, "At its smallest"),
    ],
)
def test_a_refused_film_leaves_the_old_file(tmp_path, name, options, message):
    (tmp_path / name).write_text("old")
    with pytest.raises(sagen.SagenError, match=message):
        sagen.render(FIGURE, tmp_path / name, **options)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_numbered_frames_are_spread_over_the_run(tmp_path):
    sagen.render(FIGURE, tmp_path / "frame-%03d.png", frames=3, size=(640, 360))
    places = [square_at(np.asarray(Image.open(tmp_path / f"frame-00{n}.png"))) for n in range(3)]
    assert places == pytest.approx([0.1, 0.5, 0.9], abs=0.005)


def test_numbered_frames_can_be_drawings_and_older_ones_are_named(tmp_path, capsys):
    for frames in (3, 2):
        sagen.render(FIGURE, tmp_path / "f%d.svg", frames=frames, size=(640, 360))
    pictures = (Image.open(BytesIO(svg_to_bytes(svg_path=str(tmp_path / f"f{n}.svg")))) for n in range(2))
    places = [square_at(np.asarray(picture.convert("RGB"))) for picture in pictures]
    assert places == pytest.approx([0.1, 0.9], abs=0.005)
    assert "f2.svg" in capsys.readouterr().err


def test_a_pdf_has_the_size_asked_for(tmp_path):
    sagen.render(FIGURE, tmp_path / "a.pdf", size=(400, 300))
    box = re.search(rb"/MediaBox \[(.*?)\]", (tmp_path / "a.pdf").read_bytes())[1]
    assert [float(side) for side in box.split()] == pytest.approx([0, 0, 400, 300])


@pytest.mark.parametrize("ending", ["mp4", "gif", "png", "svg", "pdf", "html"])
def test_each_format_gives_the_same_bytes_twice(tmp_path, ending):
    paths = [tmp_path / folder / f"film.{ending}" for folder in "ab"]
    for path in paths:
        sagen.render(FIGURE, path, params={"frames": 4})
    assert paths[0].read_bytes() == paths[1].read_bytes()
