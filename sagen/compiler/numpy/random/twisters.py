"""`np.random.rand` and its kin, and Python's `random`: two ways of drawing from the Mersenne Twister."""

from __future__ import annotations

import math
import random
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from sagen.compiler.core.registry import implements, out_of_line, stands_for
from sagen.compiler.core.types import Refusal
from sagen.compiler.intrinsics.values import reinterpret
from sagen.compiler.library.containers.ordering import bisection
from sagen.compiler.numpy.random.generators import (
    Pcg,
    between,
    checked_binomial,
    choice,
    draws,
    masked,
    permutation,
    shuffle,
)
from sagen.compiler.numpy.random.parameters import not_negative
from sagen.internals.numba import borrowed

distributions = borrowed("distributions")
_WORDS = 624
_PLACE, _HAS_SPARE, _SPARE, _SIZE = range(_WORDS, _WORDS + 4)
_LOW_32 = 0xFFFFFFFF


def _seed(s: Any, seed: int) -> None:
    s[0], s[_PLACE], s[_HAS_SPARE] = seed & _LOW_32, _WORDS, 0
    for place in range(1, _WORDS):
        s[place] = (1812433253 * (s[place - 1] ^ s[place - 1] >> 30) + place) & _LOW_32


@out_of_line
def _next_32(rng: Any) -> int:
    s = rng.state
    if s[_PLACE] == _WORDS:
        s[_PLACE] = 0
        for place in range(_WORDS):
            y = (s[place] & 0x80000000) | (s[(place + 1) % _WORDS] & 0x7FFFFFFF)
            s[place] = s[(place + 397) % _WORDS] ^ y >> 1 ^ (y & 1) * 0x9908B0DF
    y = s[s[_PLACE]]
    s[_PLACE] += 1
    y ^= y >> 11
    y ^= y << 7 & 0x9D2C5680
    y ^= y << 15 & 0xEFC60000
    return int(y ^ y >> 18)


def _next_double(rng: Any) -> float:
    return ((_next_32(rng) >> 5) * 2**26 + (_next_32(rng) >> 6)) * 2.0**-53


def _in_pairs(rng: Any, pair: Any) -> Any:
    """Each of the two makes normal numbers two at a time, and keeps one for the next call."""
    rng.state[_HAS_SPARE] ^= 1
    if not rng.state[_HAS_SPARE]:
        return reinterpret(rng.state[_SPARE])
    now, later = pair(rng)
    rng.state[_SPARE] = reinterpret(later)
    return now


def _polar_pair(rng: Any) -> tuple[float, float]:
    while True:
        x, y = 2 * _next_double(rng) - 1, 2 * _next_double(rng) - 1
        if 0 < (square := x * x + y * y) < 1:
            factor = math.sqrt(-2 * math.log(square) / square)
            return factor * y, factor * x


def _normal(rng: Any, loc: float, scale: float) -> Any:
    return loc + scale * _in_pairs(rng, _polar_pair)


def _exponential(rng: Any, scale: float) -> float:
    return scale * -math.log(1 - _next_double(rng))


def _whole_between(rng: Any, low: int, high: int) -> int:
    return low + masked(rng, high - low - 1)


@stands_for(np.random.RandomState)
class NumpyTwister(NamedTuple):
    state: Any
    next_32, next_double = _next_32, _next_double  # type: ignore[misc]
    shuffle, permutation, choice = shuffle, permutation, choice  # type: ignore[misc]

    def seed(self, seed: int) -> None:
        _seed(self.state, seed)

    def pick(self, count: int, size: Any) -> Any:
        return self.randint(0, count, size)

    def distinct(self, count: int, wanted: int) -> Any:
        return permutation(self, count)[:wanted]

    def random(self, size: Any = None) -> Any:
        return draws(_next_double, self, size)

    def random_sample(self, size: Any = None) -> Any:
        return self.random(size)

    def rand(self, *shape: Any) -> Any:
        return self.random(shape or None)

    def randn(self, *shape: Any) -> Any:
        return self.normal(0.0, 1.0, shape or None)

    def standard_normal(self, size: Any = None) -> Any:
        return self.normal(0.0, 1.0, size)

    def normal(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        return draws(_normal, self, size, loc, not_negative(scale))

    def uniform(self, low: Any = 0.0, high: Any = 1.0, size: Any = None) -> Any:
        return draws(between, self, size, low, high)

    def exponential(self, scale: Any = 1.0, size: Any = None) -> Any:
        return draws(_exponential, self, size, not_negative(scale))

    def poisson(self, lam: Any = 1.0, size: Any = None) -> Any:
        return draws(distributions.random_poisson, self, size, not_negative(lam)).astype(int)

    def binomial(self, n: Any, p: Any, size: Any = None) -> Any:
        return draws(checked_binomial, self, size, n, p)

    def randint(self, low: Any, high: Any = None, size: Any = None) -> Any:
        return draws(_whole_between, self, size, *((0, low) if high is None else (low, high)))


def _circular_pair(rng: Any) -> tuple[float, float]:
    angle, radius = _next_double(rng) * math.tau, math.sqrt(-2 * math.log(1 - _next_double(rng)))
    return math.cos(angle) * radius, math.sin(angle) * radius


@stands_for(random.Random)
class PythonTwister(NamedTuple):
    state: Any
    random, next_double, uniform = _next_double, _next_double, between  # type: ignore[misc]

    def seed(self, a: int) -> None:
        s, at, words = self.state, 1, 1 + (abs(a) > _LOW_32)
        _seed(s, 19650218)
        for turn in range(2 * _WORDS - 1):
            earlier, word = s[at - 1] ^ s[at - 1] >> 30, turn % words
            if turn < _WORDS:
                s[at] = ((s[at] ^ earlier * 1664525) + (abs(a) >> 32 * word & _LOW_32) + word) & _LOW_32
            else:
                s[at] = ((s[at] ^ earlier * 1566083941) - at) & _LOW_32
            if (at := at + 1) == _WORDS:
                s[0], at = s[_WORDS - 1], 1
        s[0] = 0x80000000

    def getrandbits(self, k: int) -> int:
        assert k <= 32, "`random` is compiled for up to 32 bits at a time"
        return _next_32(self) >> 32 - k

    def _below(self, count: int) -> int:
        assert count > 0, "a random number is drawn from an empty range"
        while (value := self.getrandbits(count.bit_length())) >= count:
            pass
        return value

    def choice(self, items: Any) -> Any:
        assert len(items), IndexError("an item is chosen from nothing")
        return items[self._below(len(items))]

    def randrange(self, *bounds: Any) -> Any:
        items = range(*bounds)
        return items[self._below(len(items))]

    def randint(self, a: int, b: int) -> int:
        return a + self._below(b - a + 1)

    def gauss(self, mu: float = 0.0, sigma: float = 1.0) -> Any:
        return mu + _in_pairs(self, _circular_pair) * sigma

    def expovariate(self, lambd: float = 1.0) -> float:
        return _exponential(self, 1.0) / lambd

    def shuffle(self, x: Any) -> None:
        for place in range(len(x) - 1, 0, -1):
            other = self._below(place + 1)
            x[place], x[other] = x[other], x[place]

    def choices(self, population: Any, weights: Any = None, *, k: int = 1) -> Any:
        assert len(population) or k <= 0, IndexError("an item is chosen from nothing")
        if weights is None:
            return [population[int(_next_double(self) * len(population))] for _ in range(k)]
        edges = list(accumulate(weights))
        assert len(edges) == len(population), ValueError("there is not one weight for each item")
        assert 0 < edges[-1] < math.inf, ValueError("weights do not add up to a positive number")
        return [population[bisection(edges[:-1], _next_double(self) * edges[-1], True)] for _ in range(k)]

    def sample(self, population: Any, k: int) -> Any:
        pool, places = list(population), [0] * 0
        assert 0 <= k <= len(pool), "more items are chosen than there are"
        if len(pool) > 21 + (4 ** math.ceil(math.log(3 * k, 4)) if k > 5 else 0):
            while len(places) < k:
                if (place := self._below(len(pool))) not in places:
                    places.append(place)
            return [pool[place] for place in places]
        left = list(range(len(pool)))
        for _ in range(k):
            places.append(left[place := self._below(len(left))])
            left[place] = left[-1]
            left.pop()
        return [pool[place] for place in places]


@implements(np.random.RandomState)
def _numpy_twister(seed: int) -> Any:
    made = NumpyTwister(np.zeros(_SIZE, int))
    made.seed(seed)
    return made


@implements(random.Random)
def _python_twister(x: int) -> Any:
    made = PythonTwister(np.zeros(_SIZE, int))
    made.seed(x)
    return made


_GLOBAL_NUMPY, _GLOBAL_PYTHON = np.zeros(_SIZE, int), np.zeros(_SIZE, int)


@implements("global_stream")
def global_stream(is_numpys: Any, seed: int) -> Any:
    """The generator behind a module's own functions, seeded as a job seeds it, when it is first used."""
    made = PythonTwister(_GLOBAL_PYTHON) if is_numpys is None else NumpyTwister(_GLOBAL_NUMPY)
    if not made.state[_PLACE]:
        made.seed(seed)
    return made


@implements("stream_state")
def stream_state(generator: Any) -> tuple[type, Any]:
    """Run in Python: the stand-in's class and state for a generator that the top of a file has made."""
    if isinstance(generator, random.Random):
        _, words, spare = generator.getstate()
        return PythonTwister, np.array([*words, spare is not None, np.float64(spare or 0).view(int)])
    state = (
        generator.bit_generator.state if hasattr(generator, "bit_generator") else generator.get_state(False)
    )
    if "gauss" in state and state["bit_generator"] == "MT19937":
        spare = state["has_gauss"], np.float64(state["gauss"]).view(int)
        return NumpyTwister, np.array([*state["state"]["key"].tolist(), state["state"]["pos"], *spare])
    if state["bit_generator"] != "PCG64":
        raise Refusal(f"{state['bit_generator']} is not compiled", "Use `np.random.default_rng`.")
    halves = [half for name in ("state", "inc") for half in divmod(state["state"][name], 2**64)[::-1]]
    return Pcg, np.array([*halves, state["has_uint32"], state["uinteger"]], np.uint64)
