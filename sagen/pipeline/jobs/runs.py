"""The jobs that load a figure and run its simulation. Each writes only into `out`."""

from __future__ import annotations

import json
import pickle
from functools import partial
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from sagen.errors import SagenError
from sagen.figure import Figure, figure_in, load_figure
from sagen.pipeline.jobs.job import Job, Order, Outline, RunSpec
from sagen.simulation.ensemble import Ensemble
from sagen.simulation.recording import record
from sagen.simulation.run import plain
from sagen.usercode import FigureFile, authors_code
from sagen.usercode.sharing import digest_without, drawing_functions, home_of, without

RUN, _TRIALS = "run.bin", "trials.pickle"
_LARGEST_QUOTED_ARRAY = 10_000


def make(file: Path, order: Order) -> Any:
    job, out = order.job, order.out
    if not job.spec:
        return outline(file, job.overrides)
    with authors_code(file):
        if job.span:
            return run_span(file, job.spec, range(*job.span), out)
        if job.task == "merge":
            return merge(file, job.spec, order.needs, out)
        if job.settings:
            return simulate_settings(file, job, job.spec, out)
        return simulate(file, job.spec, out)


def outline(file: Path, overrides: dict[str, Any]) -> Outline:
    """Load a figure. A bad override is a SagenError with no file, for the caller to place."""
    figure = load_figure(file)
    params = figure.resolve(overrides)
    run = _portable(figure, params)
    for name, values in figure.options(params).items():
        for value in values:
            _portable(figure, {name: value})
    home, name = home_of(figure.simulate, file)
    if name and figure.params.keys() <= run.keys():
        spec = RunSpec(home.name, name, {}, options={"frames": figure.frames, "live": figure.live})
    elif drawing := tuple(drawing_functions(figure.draw, file)):
        spec = RunSpec(file.name, "", {}, drawing=drawing, source=digest_without(file.read_bytes(), drawing))
    else:
        spec = RunSpec(file.name, "", {})
    spec = replace(spec, params=run, trials=run["trials"] if isinstance(figure.simulation, Ensemble) else 0)
    return Outline(figure.kind, spec, figure.is_adjustable, _paths(figure.inputs), _paths(figure.public))


def _paths(named: Any) -> list[str]:
    return [str(named)] if isinstance(named, str | Path) else list(map(str, named))


def _portable(figure: Figure, params: dict[str, Any]) -> dict[str, Any]:
    """The parameters to send to a job. JSON could alter a dict or an object, so the file gives its own."""
    own = {**figure.simulation.defaults(), **figure.params}
    sent = {}
    for name, value in params.items():
        if isinstance(value, int | float | str) or value is not own.get(name):
            try:
                sent[name] = json.loads(json.dumps(value, default=lambda array: array.tolist()))
            except (TypeError, AttributeError):
                cause = f"The parameter '{name}' is not a number, text or a list."
                raise SagenError(cause, "", figure.file) from None
    return sent


def _simulating(file: Path, spec: RunSpec) -> Figure:
    """The figure without its drawing, or one made for a helper's simulation."""
    source = FigureFile(file, spec.params["seed"], partial(without, functions=spec.drawing))
    return figure_in(
        source, (lambda module: Figure(getattr(module, spec.name), **spec.options)) if spec.name else None
    )


def simulate(file: Path, spec: RunSpec, out: Path) -> None:
    """Record a run, with any compiled program in it, and write `values.json`."""
    figure = _simulating(file, spec)
    params = figure.resolve(spec.params)
    write_values(figure.record(params, out / RUN, "frames" if spec.frames_only else "program").values(), out)


def simulate_settings(file: Path, job: Job, spec: RunSpec, out: Path) -> None:
    from sagen.render.controls import settings
    from sagen.render.controls.budget import Budget

    figure = _simulating(file, spec)
    if job.task == "probe":
        settings.record_probes(figure, spec.params, job.settings, out)
    else:
        settings.record_settings(figure, spec.params, job.settings, out, Budget(job.budget))


def run_span(file: Path, spec: RunSpec, span: range, out: Path) -> bool:
    """Run some of an ensemble's trials; or say False if a trial leaves anything behind for the next."""
    figure = _simulating(file, spec)
    assert figure.source and isinstance(figure.simulation, Ensemble)
    params, loaded = figure.resolve(spec.params), figure.source.variables()
    trials = figure.simulation.run_span(params, span[:1])
    # Filling a cache is harmless. Altering what it holds is not, and shows from the second trial on.
    if (begun := figure.source.variables()).may_differ_from(loaded, caches=False):
        return False
    trials += figure.simulation.run_span(params, span[1:])
    if figure.source.variables().may_differ_from(begun):
        return False
    (out / _TRIALS).write_bytes(pickle.dumps(trials))
    return True


def merge(file: Path, spec: RunSpec, spans: list[Path], out: Path) -> None:
    """Join the spans of an ensemble, in order, into what `simulate` would have written."""
    figure = _simulating(file, spec)
    assert figure.source and isinstance(figure.simulation, Ensemble)
    params = figure.resolve(spec.params)
    trials = [trial for span in spans for trial in pickle.loads((span / _TRIALS).read_bytes())]
    with figure.source.running(params["seed"], out / RUN):
        write_values(record([figure.simulation.join(params, trials)], params, out / RUN).values(), out)


def write_values(values: dict[str, Any], out: Path) -> None:
    values = plain(values, _LARGEST_QUOTED_ARRAY)
    (out / "values.json").write_text(json.dumps(values), encoding="utf-8")
