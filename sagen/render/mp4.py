"""H.264 that PowerPoint, Keynote and Safari play, with the page's exact colours."""

from __future__ import annotations

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryFile

import imageio_ffmpeg
import numpy as np

from sagen.common.built import Size
from sagen.errors import SagenError
from sagen.render.changes import BLOCK, Blocks, Frame, Words
from sagen.render.painting.glyphs import Pixels
from sagen.simulation.stateful.kernels import kernel

# Line art on a still backdrop gains little from motion search, B-frames or looking ahead. One thread,
# because the number of threads changes the bytes.
X264 = (
    "qp=33:ipratio=3:chroma-qp-offset=-1:deadzone-inter=16:deadzone-intra=8:psy=0:8x8dct=0:keyint=300:scenecut=0:"
    "bframes=0:me=dia:subme=0:ref=1:weightp=0:threads=1"
)
# Where much of the picture changes in each frame, most of the time goes to arithmetic coding, which saves
# only a tenth of the bytes.
X264_BUSY = X264 + ":cabac=0:subme=1"
# For matplotlib's animations, in which everything may move. They are encoded once they are drawn, when the
# cores are free, by the same number of threads on every machine.
X264_THOROUGH = "crf=20:threads=2"


class Mp4:
    def __init__(self, size: Size, encoder: subprocess.Popen[bytes]) -> None:
        width, height = size
        self._encoder = encoder
        self._planes = np.zeros(width * height * 3 // 2, np.uint8)

    def add(self, frame: Frame) -> None:
        _convert_changes(*frame, self._planes)
        self._encoder.stdin.write(self._planes.data)  # type: ignore[union-attr]


@contextmanager
def mp4(path: Path, size: Size, fps: float, settings: str = X264, held: int = 0) -> Iterator[Mp4]:
    """The last frame is shown `held` more times, which spares sending it again."""
    rate = Fraction(fps).limit_denominator(1001)
    command = [
        imageio_ffmpeg.get_ffmpeg_exe(), "-v", "error", "-y", "-threads", "1", "-filter_threads", "1",
        "-f", "rawvideo", "-pix_fmt", "yuv420p", "-s", "{}x{}".format(*size), "-r", str(rate),
        "-color_range", "tv", "-colorspace", "bt709", "-color_primaries", "bt709",
        "-color_trc", "iec61966-2-1",  # sRGB; with BT.709's curve, Safari shows a video paler than its page
        "-i", "pipe:", "-vf", f"tpad=stop_mode=clone:stop={held}", "-c:v", "libx264", "-preset", "veryfast",
        "-x264-params", settings,
        "-movflags", "+faststart+write_colr", "-fflags", "+bitexact", "-flags:v", "+bitexact",
        "-f", "mp4", f"file:{path}",
    ]  # fmt: skip
    with TemporaryFile() as log:
        with (
            suppress(BrokenPipeError),
            subprocess.Popen(command, stdin=subprocess.PIPE, stderr=log, pipesize=2**20) as encoder,
        ):
            try:
                yield Mp4(size, encoder)
            except BaseException:
                encoder.kill()
                raise
        if encoder.wait():
            log.seek(0)
            said = log.read().decode(errors="replace").strip()
            raise SagenError(f"The video encoder stopped ({said or f'status {encoder.returncode}'}).")


@kernel(checked=False, cache=True)
def _convert_changes(pixels: Words, changed: Blocks, planes: Pixels) -> None:
    """Bring BT.709 4:2:0 `planes` up to date, converting only the blocks that have changed."""
    height, width = pixels.shape
    luma = planes[: height * width].reshape(height, width)
    chroma = planes[height * width :].reshape(2, height // 2, width // 2)
    for row in range(0, height, 2):
        upper, lower = pixels[row], pixels[row + 1]
        for block in range(changed.shape[1]):
            if changed[row, block] or changed[row + 1, block]:
                first, last = block * BLOCK, min((block + 1) * BLOCK, width)
                _luma(upper, luma[row], first, last)
                _luma(lower, luma[row + 1], first, last)
                _chroma(upper, lower, chroma[0, row // 2], chroma[1, row // 2], first // 2, last // 2)


# Indices are unsigned and sums are cut to 32 bits, so that these loops are vectorised.
@kernel(checked=False, inline=True)
def _luma(pixels: Words, luma: Pixels, first: int, last: int) -> None:
    for x in range(np.uint64(first), np.uint64(last)):
        pixel = pixels[x]
        red, green, blue = pixel & 255, (pixel >> 8) & 255, (pixel >> 16) & 255
        luma[x] = np.int32(11966 * red + 40254 * green + 4064 * blue + (33 << 15)) >> 16


@kernel(checked=False, inline=True)
def _chroma(upper: Words, lower: Words, cb: Pixels, cr: Pixels, first: int, last: int) -> None:
    for x in range(np.uint64(first), np.uint64(last)):
        left, right = x + x, x + x + np.uint64(1)
        a, b, c, d = upper[left], upper[right], lower[left], lower[right]
        outer = (a & 0xFF00FF) + (b & 0xFF00FF) + (c & 0xFF00FF) + (d & 0xFF00FF)
        green = ((a & 0xFF00) + (b & 0xFF00) + (c & 0xFF00) + (d & 0xFF00)) >> 8
        red, blue = outer & 0xFFFF, outer >> 16
        cb[x] = np.int32(-6596 * red - 22188 * green + 28784 * blue + (257 << 17)) >> 18
        cr[x] = np.int32(28784 * red - 26145 * green - 2639 * blue + (257 << 17)) >> 18
