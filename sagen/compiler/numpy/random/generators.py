"""`numpy.random.Generator`, with NumPy's own numbers: SeedSequence, PCG64 and the ways to draw from it."""

from __future__ import annotations

import functools
from typing import Any, NamedTuple

import numpy as np
from numpy import uint32 as u32
from numpy import uint64 as u64

from sagen.compiler.core.registry import AnyArray, Fixed, FloatArray, implements, out_of_line, stands_for
from sagen.compiler.intrinsics.values import elementwise, holds_text, nesting, new_array, refuse
from sagen.compiler.numpy.creation import as_shape, numbers
from sagen.compiler.numpy.random.parameters import chance, not_negative, positive
from sagen.compiler.numpy.shapes import product
from sagen.compiler.numpy.sorting import each_line
from sagen.internals.numba import borrowed

distributions, generator_core = borrowed("distributions"), borrowed("generator_core")
_LOW_32 = u64(0xFFFFFFFF)
_MULTIPLIER = u64(4865540595714422341), u64(2549297995355413924)  # its low half, then its high half
_LOW, _HIGH, _STEP_LOW, _STEP_HIGH, _HAS_SPARE, _SPARE = range(6)


def _high_product(a: Any, b: Any) -> Any:
    middle = (a >> 32) * (b & _LOW_32) + ((a & _LOW_32) * (b & _LOW_32) >> 32)
    return (a >> 32) * (b >> 32) + (middle >> 32) + ((middle & _LOW_32) + (a & _LOW_32) * (b >> 32) >> 32)


@implements(generator_core.next_uint64)
@out_of_line
def _next_64(rng: Any) -> Any:
    s = rng.state
    low = s[_LOW] * _MULTIPLIER[0] + s[_STEP_LOW]
    high = _high_product(s[_LOW], _MULTIPLIER[0]) + s[_LOW] * _MULTIPLIER[1] + s[_HIGH] * _MULTIPLIER[0]
    high += s[_STEP_HIGH] + u64(low < s[_STEP_LOW])
    s[_LOW], s[_HIGH] = low, high
    mixed, turn = high ^ low, high >> 58
    return (mixed >> turn) | (mixed << (-turn & 63))


@implements(generator_core.next_uint32)
def _next_32(rng: Any) -> Any:
    rng.state[_HAS_SPARE] ^= 1
    if not rng.state[_HAS_SPARE]:
        return rng.state[_SPARE]
    both = _next_64(rng)
    rng.state[_SPARE] = both >> 32
    return both & _LOW_32


@implements(generator_core.next_double)
def _any_double(rng: Any) -> Any:
    return rng.next_double()


def _next_double(rng: Any) -> Any:
    return np.int64(_next_64(rng) >> 11) * 2.0**-53


def _below(rng: Any, count: int) -> int:
    """Lemire's method, on 32 bits where they are enough. A count of 2⁶³ arrives wrapped round."""
    assert count > 0 or count == -(2**63), "a random number is drawn from an empty range"
    span = u64(count)
    if span > 2**32:
        while (bits := _next_64(rng)) * span < -span % span:
            pass
        return int(_high_product(bits, span))
    scaled = _next_32(rng) * span if count > 1 else span
    if scaled & _LOW_32 < span and count > 1:
        while scaled & _LOW_32 < (2**32 - span) % span:
            scaled = _next_32(rng) * span
    return int(scaled >> 32)


def masked(rng: Any, most: int) -> int:
    """A number up to `most`, by drawing as many bits until it is in range."""
    assert 0 <= most < 2**32, "a random number is drawn from an empty range, or one too wide"
    mask = (1 << most.bit_length()) - 1
    while most and (value := int(rng.next_32()) & mask) > most:
        pass
    return value if most else 0


def _drawn(_: Any, draw: Any, rng: Any, *parameters: Any) -> Any:
    return draw(rng, *parameters)


def draws(draw: Any, rng: Any, size: Any, *parameters: Any) -> Any:
    """One draw, or one for each place of `size` or of the parameters broadcast together."""
    places = 0 if size is None else np.broadcast_to(False, size)
    return elementwise(_drawn, places, draw, rng, *tuple(numbers(value) for value in parameters))


def between(rng: Any, low: float, high: float) -> Any:
    return low + (high - low) * rng.next_double()


def _whole_between(rng: Any, low: int, high: int) -> int:
    return low + _below(rng, high - low)


def shuffle(rng: Any, x: Any) -> None:
    for place in range(len(x) - 1, 0, -1):
        other = masked(rng, place)
        if isinstance(x, np.ndarray) and x.ndim > 1:
            x[place], x[other] = x[other], x[place].copy()
        else:
            x[place], x[other] = x[other], x[place]


def permutation(rng: Any, x: Any) -> Any:
    made = np.arange(x) if isinstance(x, int) else np.array(x)
    shuffle(rng, made)
    return made


def choice(rng: Any, a: Any, size: Any = None, replace: bool = True, p: FloatArray = None) -> Any:
    count = a if isinstance(a, int) else len(a)
    if size is None:
        place = rng.pick(count, None) if p is None else _weighted(rng, p, count, None)
        return place if isinstance(a, int) else _picked(a, place)
    if replace:
        places = rng.pick(count, size) if p is None else _weighted(rng, p, count, size)
    else:
        wanted = product(as_shape(size))
        assert wanted <= count, "more items are chosen than there are"
        places = (rng.distinct(count, wanted) if p is None else _distinct_weighted(rng, p, wanted)).reshape(
            size
        )
    return places if isinstance(a, int) else _picked(a, places)


def _picked(items: Any, places: Any) -> Any:
    if holds_text(items):
        return items[places] if isinstance(places, int) else [items[place] for place in places]
    return items[places] if isinstance(places, int) and nesting(items)[1] == 1 else np.asarray(items)[places]


def _weighted(rng: Any, p: Any, count: int, size: Any) -> Any:
    edges = not_negative(p).cumsum()
    assert len(p) == count and abs(edges[-1] - 1) < 1e-6, "chances do not add up to 1, or are too few"
    return np.searchsorted(edges / edges[-1], rng.random(size), "right")


def _distinct_weighted(rng: Any, p: Any, wanted: int) -> Any:
    assert np.count_nonzero(p) >= wanted, "more items are chosen than have a chance"
    assert abs(not_negative(p).sum() - 1) < 1e-6, "chances do not add up to 1"
    left, found = p.copy(), [0] * 0
    while len(found) < wanted:
        edges = left.cumsum()
        for place in np.searchsorted(edges / edges[-1], rng.random(wanted - len(found)), "right"):
            if left[place]:
                left[place] = 0
                found.append(place)
    return np.array(found)


@stands_for(np.random.Generator)
class Pcg(NamedTuple):
    state: Any
    next_32, next_double = _next_32, _next_double  # type: ignore[misc]
    shuffle, permutation, choice = shuffle, permutation, choice  # type: ignore[misc]

    def pick(self, count: int, size: Any) -> Any:
        return draws(_below, self, size, count)

    def distinct(self, count: int, wanted: int) -> Any:
        """Floyd's algorithm and then a shuffle; or, for many of a great many, a part of a shuffle."""
        whole = count > 10_000 and wanted > count // 50
        places, taken = np.arange(count if whole else wanted), np.zeros(count, bool)
        for last in range(count if whole else count - wanted, count):
            place = _below(self, last + 1)
            place = last if taken[place] else place
            places[last - count + wanted], taken[place] = place, True
        for place in range(len(places) - 1, max(len(places) - wanted, 1) - 1, -1):
            other = _below(self, place + 1)
            places[place], places[other] = places[other], places[place]
        return places[len(places) - wanted :]

    def random(self, size: Any = None) -> Any:
        return draws(_next_double, self, size)

    def uniform(self, low: Any = 0.0, high: Any = 1.0, size: Any = None) -> Any:
        return draws(between, self, size, low, high)

    def integers(
        self, low: Any, high: Any = None, size: Any = None, dtype: Fixed = int, endpoint: bool = False
    ) -> Any:
        if np.dtype(dtype).itemsize < 4:
            refuse("`integers` is compiled for 32 and 64 bits", "Leave out `dtype`, and add `.astype(...)`.")
        first, last = (0, low) if high is None else (low, high)
        return draws(_whole_between, self, size, first, numbers(last) + endpoint).astype(dtype)

    def normal(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        return draws(distributions.random_normal, self, size, loc, not_negative(scale))

    def standard_normal(self, size: Any = None) -> Any:
        return draws(distributions.random_standard_normal, self, size)

    def exponential(self, scale: Any = 1.0, size: Any = None) -> Any:
        return draws(distributions.random_exponential, self, size, not_negative(scale))

    def standard_exponential(self, size: Any = None) -> Any:
        return self.exponential(1.0, size)

    def binomial(self, n: Any, p: Any, size: Any = None) -> Any:
        return draws(checked_binomial, self, size, n, p)

    def poisson(self, lam: Any = 1.0, size: Any = None) -> Any:
        return draws(distributions.random_poisson, self, size, not_negative(lam)).astype(int)

    def geometric(self, p: Any, size: Any = None) -> Any:
        return draws(distributions.random_geometric, self, size, chance(p)).astype(int)

    def negative_binomial(self, n: Any, p: Any, size: Any = None) -> Any:
        return draws(distributions.random_negative_binomial, self, size, positive(n), chance(p)).astype(int)

    def gamma(self, shape: Any, scale: Any = 1.0, size: Any = None) -> Any:
        return draws(distributions.random_gamma, self, size, not_negative(shape), not_negative(scale))

    def standard_gamma(self, shape: Any, size: Any = None) -> Any:
        return self.gamma(shape, 1.0, size)

    def permuted(self, x: AnyArray, axis: Any = None) -> Any:
        return each_line(functools.partial(permutation, self), x, axis, x.dtype).reshape(x.shape)

    def beta(self, a: Any, b: Any, size: Any = None) -> Any:
        return draws(distributions.random_beta, self, size, positive(a), positive(b))

    def chisquare(self, df: Any, size: Any = None) -> Any:
        return draws(distributions.random_chisquare, self, size, positive(df))

    def standard_t(self, df: Any, size: Any = None) -> Any:
        return draws(distributions.random_standard_t, self, size, positive(df))

    def standard_cauchy(self, size: Any = None) -> Any:
        return draws(distributions.random_standard_cauchy, self, size)

    def lognormal(self, mean: Any = 0.0, sigma: Any = 1.0, size: Any = None) -> Any:
        return draws(distributions.random_lognormal, self, size, mean, not_negative(sigma))

    def laplace(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        return draws(distributions.random_laplace, self, size, loc, not_negative(scale))

    def logistic(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        return draws(distributions.random_logistic, self, size, loc, not_negative(scale))

    def pareto(self, a: Any, size: Any = None) -> Any:
        return draws(distributions.random_pareto, self, size, positive(a))

    def weibull(self, a: Any, size: Any = None) -> Any:
        return draws(distributions.random_weibull, self, size, not_negative(a))

    def rayleigh(self, scale: Any = 1.0, size: Any = None) -> Any:
        return draws(distributions.random_rayleigh, self, size, not_negative(scale))

    def triangular(self, left: Any, mode: Any, right: Any, size: Any = None) -> Any:
        return draws(distributions.random_triangular, self, size, left, mode, right)

    def dirichlet(self, alpha: FloatArray, size: Any = None) -> Any:
        assert alpha.max() >= 0.1, "`dirichlet` is compiled for an alpha of 0.1 or more"
        made = self.gamma(alpha, 1.0, (*_leading(size), len(alpha)))
        return made * (1 / made.cumsum(-1)[..., -1:])

    def multinomial(self, n: int, pvals: FloatArray, size: Any = None) -> Any:
        assert not_negative(pvals)[:-1].sum() <= 1 + 1e-12, ValueError("chances add up to more than 1")
        made = np.zeros((*_leading(size), len(pvals)), int)
        for counts in made.reshape(-1, len(pvals)):
            left, rest = n, 1.0
            for place in range(len(pvals) - 1):
                counts[place] = checked_binomial(self, left, min(1.0, pvals[place] / rest)) if left else 0
                left, rest = left - counts[place], rest - pvals[place]
            counts[-1] = left
        return made

    def multivariate_normal(
        self, mean: AnyArray, cov: FloatArray, size: Any = None, method: Any = "svd"
    ) -> Any:
        noise = self.standard_normal((*_leading(size), len(mean)))
        if method == "cholesky":
            return mean + noise @ np.linalg.cholesky(cov).T
        vectors, values, _ = np.linalg.svd(cov)
        return mean + noise @ (vectors * np.sqrt(values)).T


def _leading(size: Any) -> Any:
    return () if size is None else as_shape(size)


def checked_binomial(rng: Any, n: int, p: float) -> int:
    assert n >= 0 and 0 <= p <= 1, "`binomial` is given a chance outside 0 to 1, or a negative count"
    return int(distributions.random_binomial(rng, n, p))


def _hashed(value: Any, key: Any, factor: int) -> Any:
    value = (u32(value) ^ key[0]) * (key[0] * u32(factor))
    key[0] *= u32(factor)
    return value ^ (value >> 16)


@implements(np.random.default_rng)
def seeded(seed: Any = None) -> Any:
    if not isinstance(seed, int):
        refuse("`default_rng` needs a whole number here", "Take `rng` as the simulation's first argument.")
    key, pool, words = new_array(1, u32), new_array(4, u32), np.zeros(4, u64)
    key[0] = 0x43B0D7E5
    for place in range(4):
        pool[place] = _hashed(seed >> 32 * place, key, 0x931E8875)
    for source in range(4):
        for target in range(4):
            if source != target:
                mixed = u32(0xCA01F9DD) * pool[target] - u32(0x4973F715) * _hashed(
                    pool[source], key, 0x931E8875
                )
                pool[target] = mixed ^ (mixed >> 16)
    key[0] = 0x8B51F9DD
    for place in range(8):
        words[place >> 1] |= u64(_hashed(pool[place & 3], key, 0x58F38DED)) << u64(32 * (place & 1))
    rng = Pcg(np.zeros(6, u64))
    s = rng.state
    s[_STEP_LOW], s[_STEP_HIGH] = words[3] << 1 | 1, words[2] << 1 | words[3] >> 63
    s[_LOW] = s[_STEP_LOW] + words[1]
    s[_HIGH] = s[_STEP_HIGH] + words[0] + u64(s[_LOW] < words[1])
    _next_64(rng)
    return rng
