"""How often each marble ends in the deepest valley."""

import numpy as np
from _marble import ground, live

import sagen

COOLED = ("greedy", "annealer", "best_place")
HELD = {"hot": 0.3, "cold": 0.02}


def trial(rng: np.random.Generator) -> dict[str, float]:
    seed = int(rng.integers(2**32))
    cooled = live.run(seed=seed)
    held = {name: live.run(seed=seed, temperature=t, cooling=False).annealer for name, t in HELD.items()}
    return {name: cooled[name] for name in COOLED} | held


def summarise(run: sagen.Run) -> dict[str, dict[str, float]]:
    xs = np.linspace(0, 1, 2001)
    heights = ground(xs)
    ridges = xs[1:-1][np.diff(np.sign(np.diff(heights))) < 0]
    deepest = ridges.searchsorted(xs[heights.argmin()])
    shares = {name: np.mean(ridges.searchsorted(run[name]) == deepest) for name in (*COOLED, *HELD)}
    return {"held": HELD, "deepest": shares}


figure = sagen.Figure(sagen.Ensemble(trial, 200, summarise))
