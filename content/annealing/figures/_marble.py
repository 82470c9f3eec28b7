"""Two marbles look for the lowest point of a curve. One is greedy and one anneals."""

import inspect
import math

import numpy as np

import sagen
from sagen.annealing.metropolis import accepts, chance

FRAMES, STEPS = 480, 26
WARM, HOTTEST, FROZEN, COOLING = 0.3, 0.4, 1e-6, 0.99965


class State(sagen.State):
    rng: sagen.Rng
    temperature: float = sagen.slider(WARM, low=0, high=HOTTEST, format=".3f")
    cooling: bool = sagen.toggle(True, label="Auto-cool")
    home: float
    greedy: float  # a greedy marble's place is also its best
    greedy_best: float
    annealer: float
    annealer_height: float
    best_place: float
    annealer_best: float
    uphill_accepted: float
    typical_uphill: float
    typical_chance: float
    felt: float  # the temperature of the latest step; the slider may have moved since
    heat: float  # that, as a share of the slider


@sagen.kernel
def landscape(x: float) -> float:
    waves = 0.32 * math.sin(9 * x) + 0.18 * math.sin(23 * x + 1.7) + 0.10 * math.sin(41 * x + 0.4)
    return waves + 1.6 * (x - 0.72) ** 2


def ground(xs: sagen.Floats) -> sagen.Floats:
    """The landscape at many places. Python has so few heights sooner than Numba could compile them."""
    return np.vectorize(inspect.unwrap(landscape))(xs)


@sagen.kernel
def nudge(x: float, rng: sagen.Rng) -> tuple[float, float]:
    x = min(1.0, max(0.0, x + 0.02 * (2 * sagen.uniform(rng) - 1)))
    return x, landscape(x)


@sagen.kernel
def smoothed(average: float, value: float) -> float:
    return value if math.isnan(average) else average + 0.15 * (value - average)


@sagen.kernel
def drop(s: State) -> None:
    """Put both marbles at the stream's next start."""
    s.greedy = s.annealer = s.best_place = s.home = 0.05 + 0.9 * sagen.uniform(s.rng)
    s.greedy_best = s.annealer_height = s.annealer_best = landscape(s.home)
    s.uphill_accepted = s.typical_uphill = s.typical_chance = math.nan
    s.felt, s.heat = s.temperature, s.temperature / HOTTEST


@sagen.kernel
def start(s: State) -> None:
    sagen.mulberry32(s.rng, s.seed)
    drop(s)


@sagen.kernel
def step(s: State) -> None:
    uphill, accepted, rise = 0, 0, 0.0
    for _ in range(STEPS):
        x, height = nudge(s.greedy, s.rng)
        if height <= s.greedy_best:
            s.greedy, s.greedy_best = x, height

        x, height = nudge(s.annealer, s.rng)
        delta = height - s.annealer_height
        taken = accepts(delta, s.temperature if s.temperature > FROZEN else 0.0, s.rng)
        if taken:
            s.annealer, s.annealer_height = x, height
        if s.annealer_height < s.annealer_best:
            s.best_place, s.annealer_best = s.annealer, s.annealer_height
        if delta > 0:
            uphill, accepted, rise = uphill + 1, accepted + taken, rise + delta
        if s.cooling:
            s.temperature *= COOLING
    if uphill:
        s.uphill_accepted = smoothed(s.uphill_accepted, accepted / uphill)
        s.typical_uphill = smoothed(s.typical_uphill, rise / uphill)
    s.felt, s.heat = s.temperature, s.temperature / HOTTEST
    s.typical_chance = chance(s.typical_uphill, s.felt)


@sagen.kernel
def next_start(s: State) -> None:
    if s.cooling:
        s.temperature = max(s.temperature, WARM)
    drop(s)


SEED = 12345
live = sagen.Live(
    State, start, step, frames=FRAMES, endless=True, actions=[sagen.button("Next start", next_start)]
)
