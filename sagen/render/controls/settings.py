"""Running and drawing a figure at many settings in one process."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from sagen.common.built import Limits
from sagen.common.theme import Mode
from sagen.errors import SagenError
from sagen.figure import Figure
from sagen.render.controls.budget import Budget
from sagen.render.controls.limits import Range, data_ranges, share_limits
from sagen.render.film import Film
from sagen.render.recorded import RecordedFigure
from sagen.render.web.figure import recording_script
from sagen.simulation.parameters import Params
from sagen.simulation.recording import Recording
from sagen.usercode.forks import share_work, usable_cores

_FEWEST_EACH = 8


def record_settings(
    figure: Figure, params: Params, settings: Sequence[Params], folder: Path, budget: Budget
) -> list[Recording]:
    """A run for each setting of some of the `params`. Their files' names sort in the same order."""
    recordings = []
    for number, setting in enumerate(settings):
        with budget.one_setting(), _naming(setting):
            recordings.append(_record(figure, params | setting, folder, number))
    return recordings


def record_probes(
    figure: Figure, params: Params, settings: Sequence[Params], folder: Path
) -> list[Recording]:
    """Likewise, but a run that fails is left out: a live figure may stop there, with a notice."""
    recordings = []
    for number, setting in enumerate(settings):
        with suppress(SagenError):
            recordings.append(_record(figure, params | setting, folder, number))
        if len(recordings) < len([*folder.glob("*.bin")]):
            (folder / f"{number:04}.bin").unlink()
    return recordings


def _record(figure: Figure, params: Params, folder: Path, number: int) -> Recording:
    return figure.record(figure.resolve(params), folder / f"{number:04}.bin", "plain frames")


def shared_limits(recorded: RecordedFigure, recordings: Sequence[Recording]) -> list[Limits]:
    """The limits for the author's run, and then for each of the `recordings`."""
    ranges = [_ranges(recorded, recording) for recording in (recorded.recording, *recordings)]
    return share_limits(ranges[0], ranges)


def _ranges(recorded: RecordedFigure, recording: Recording) -> dict[str, Range]:
    with _naming(_changes(recorded, recording)), replace(recorded, recording=recording).drawn() as scene:
        return data_ranges(scene)


def write_variants(
    recorded: RecordedFigure,
    variants: Iterable[tuple[Recording, Limits]],
    modes: Sequence[Mode],
    folder: Path,
    budget: Budget,
) -> None:
    """Write what the player needs of each setting: `NUMBER.live.js`, or if that would be too heavy,
    `NUMBER.MODE.mp4` for each mode."""
    for number, (recording, limits) in enumerate(variants):
        setting = _changes(recorded, recording)
        # The author's setting gets the very run of the video and the prose, which may have been compiled.
        run = recorded.recording if setting == _changes(recorded, recorded.recording) else recording
        variant = replace(recorded, recording=run, limits=limits)
        with budget.one_setting(), _naming(setting):
            if script := recording_script(variant):
                (folder / f"{number:04}.live.js").write_bytes(script.encode())
            for mode in () if script else modes:
                Film.whole(variant, mode).write(folder / f"{number:04}.{mode}.mp4")
        budget.add_files(_files(folder, number).values())


def write_on_all_cores(
    recorded: RecordedFigure,
    variants: Sequence[tuple[Recording, Limits]],
    modes: Sequence[Mode],
    folder: Path,
    budget: int,
) -> list[dict[str, Path]]:
    """`write_variants` for a lone process. What a fork fails at is done here, to raise its error."""
    count = max(1, min(usable_cores(), len(variants) // _FEWEST_EACH))

    def write(share: int) -> None:
        (folder / str(share)).mkdir(exist_ok=True)
        write_variants(recorded, variants[share::count], modes, folder / str(share), Budget(budget))

    finished = share_work([partial(write, share) for share in range(count)])
    for share in range(count):
        if not finished[share]:
            write(share)
    places = (divmod(number, count) for number in range(len(variants)))
    return [_files(folder / str(share), number) for number, share in places]


def _files(folder: Path, number: int) -> dict[str, Path]:
    return {file.name.partition(".")[2]: file for file in sorted(folder.glob(f"{number:04}.*"))}


def _changes(recorded: RecordedFigure, recording: Recording) -> Params:
    grid = recorded.verdict and recorded.verdict.grid
    return {control.name: recording.params[control.name] for control in grid.controls} if grid else {}


@contextmanager
def _naming(setting: Params) -> Iterator[None]:
    """An author has seen the figure work at its defaults, so an error says which setting it came at."""
    try:
        yield
    except SagenError as error:
        error.cause += " (with {})".format(", ".join(f"{name}={value!r}" for name, value in setting.items()))
        raise
