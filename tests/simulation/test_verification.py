"""A compiled run is published only if it is Python's run, up to rounding."""

import numpy as np
import pytest

import sagen
from sagen.compiler.program import Program
from sagen.simulation.compiled import Compiled, StoppedError
from sagen.simulation.function import Function
from tests.compiler.harness import define


@pytest.fixture
def record(tmp_path):
    def record(source, **options):
        figure = sagen.Figure(define(source), live=True, **options)
        return figure.record(figure.resolve({}), tmp_path / "run")

    return record


CHAOS = """
def simulate(kick=sagen.slider(6.0, low=5, high=7)):
    x = np.linspace(0.1, 1, 50)
    for frame in range(200):
        x = kick * np.sin(x) + np.tanh(x) + np.outer(x, x) @ x * 1e-4
        yield {"x": x, "left": (x < 0).sum(), "text": f"{x[0]:.3f}"}
"""


def test_chaos_that_begins_as_rounding_is_published_as_the_module_computes_it(record):
    recording = record(CHAOS)
    assert isinstance(recording.program, Program)
    plain = [frame["x"] for frame in define(CHAOS)()]
    assert np.allclose(recording.at("x", 3), plain[3], rtol=1e-10)
    assert not np.allclose(recording.at("x", 199), plain[199], rtol=1e-2)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("def simulate(n=sagen.slider(5, low=1, high=70)): return {'x': 2**n % 7}", "n=70.*64 bits"),
        ("def simulate(n=sagen.slider(5, low=1, high=30)): return {'x': math.factorial(n) / 3}", "64 bits"),
        (
            "def simulate(): return {'x': f'{max(1, 0.5)} of {sum([1, 0.5][:1])}'}",
            "differ from Python in 'x'",
        ),
        ("def simulate(): return {'x': list(set('abcdefghijklmnop'))}", "differ from Python in 'x'"),
    ],
)
def test_a_difference_that_is_not_rounding_keeps_the_figure_out_of_the_browser(record, source, cause):
    recording = record(source)
    assert np.array_equal(recording.values()["x"], define(source)()["x"])
    with pytest.raises(sagen.SagenError, match=cause):
        raise recording.program


def test_chaos_does_not_excuse_an_earlier_difference(record):
    source = CHAOS.replace('f"{x[0]:.3f}"', "str(max(frame, 0.5))")
    assert "'text', at frame 1" in record(source).program.cause


def test_an_obstacle_is_named_with_its_line_and_a_remedy(record):
    source = "from scipy import stats\ndef density(x):\n    return stats.norm.pdf(x)\n"
    source += "def simulate(): return {'y': density(1)}"
    obstacle = record(source).program
    assert "`return stats.norm.pdf(x)` cannot run in the browser: `scipy.stats" in obstacle.cause
    assert obstacle.line == 9 and "top of the file" in obstacle.remedy


def test_a_mistake_is_reported_as_python_reports_it(record):
    with pytest.raises(sagen.SagenError, match="index 3 is out of bounds for axis 0") as raised:
        record("def simulate():\n    return {'x': np.zeros(3)[3]}")
    assert raised.value.line == 8


def test_a_control_may_raise_or_run_away_at_its_end(record, monkeypatch):
    monkeypatch.setattr("sagen.simulation.verification._PATIENCE_SECONDS", 1)
    source = """
def simulate(cooling=sagen.slider(0.5, low=0, high=1)):
    assert cooling > 0, "it must cool"
    heat, steps = 1.0, 0
    while heat > 0.01:
        heat, steps = heat * cooling, steps + 1
    return {"steps": steps}
"""
    recording = record(source)
    assert recording.values()["steps"] == 7 and "it must cool" in recording.program.faults


def test_each_run_of_the_check_begins_with_the_module_as_it_loaded(record):
    source = """
LOG, RNG = [], np.random.default_rng(1)
def simulate(n=sagen.slider(2, low=1, high=3)):
    LOG.append(n)
    return {"x": len(LOG) + RNG.random() + random.random() + np.random.rand()}
"""
    recording = record(source)
    assert isinstance(recording.program, Program) and recording.program.random


def test_what_the_program_says_of_itself(record):
    endless = record("def simulate(rng, a=sagen.toggle(True)):\n    while True: yield {'x': a}")
    assert (endless.frames, endless.program.endless, endless.program.random) == (300, True, False)
    cut = record("def simulate(rng):\n    for _ in range(9): yield {'x': rng.random()}", frames=4)
    assert (cut.frames, cut.program.endless, cut.program.random, cut.program.timed) == (4, True, True, True)
    assert not record("def simulate(): return {'x': 1}").program.timed


def test_what_is_never_read_is_not_in_the_module(record):
    source = "CONFIG = {'rate': 2.5, 'key': 'hunter2'}\nOTHER = 'hunter2'\n"
    source += "def simulate(): return {'x': CONFIG['rate']}"
    program = record(source).program
    assert "hunter2".encode("utf-32-le") not in program.code and b"generated" not in program.code


def test_the_heap_of_an_endless_figure_is_flat():
    simulation = Function(
        define("""
def simulate(rng):
    recent, index = deque(maxlen=50), {}
    for frame in itertools.count():
        recent.append(rng.random(rng.integers(1, 300)))
        index[frame] = f"frame {frame}"
        index.pop(frame - 20, "")
        yield {"all": np.concatenate(list(recent)), "name": index[frame]}
""")
    )
    compiled = Compiled(simulation, {})
    machine, sizes = compiled.machine({"seed": 1}), []
    compiled.advance(machine, 0)
    for _ in range(10):
        compiled.advance(machine, 1, steps=10_000)
        sizes.append(machine.size)
    assert machine.outputs(["all", "name"])["name"] == "frame 100000"
    assert sizes[-1] <= sizes[1] + 2**20 and sizes[-1] < 8 * 2**20


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("rows = []\n    while True: rows.append(np.zeros(10**7))", "too much memory"),
        ("def f(a): return f(a + [1])[:1]\n    f([1])", "recursion is too deep|stack overflows"),
    ],
)
def test_a_run_that_runs_away_is_stopped(body, message):
    compiled = Compiled(Function(define(f"def simulate():\n    {body}\n    return {{'x': 1}}")), {})
    with pytest.raises(StoppedError, match=message):
        compiled.advance(compiled.machine({"seed": 0}), 0)


def test_a_fault_at_a_controls_end_costs_the_program_but_leaves_the_frames(tmp_path):
    source = CHAOS.replace('"left"', '"large": 10 ** int(30 * (kick - 6) * (kick > 6)), "left"')
    figure = sagen.Figure(define(source), live=True)
    page, film = (
        figure.record(figure.resolve({}), tmp_path / result, result) for result in ("program", "frames")
    )
    assert "kick=7" in page.program.cause
    assert film.program is None
    assert np.array_equal(page.at("x", 199), film.at("x", 199))
