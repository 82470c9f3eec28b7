"""The module's own elementary functions, against 50-digit arithmetic and against the C library's."""

import math
from decimal import Context, Decimal
from itertools import product

import numba
import numpy as np
import pytest

from sagen.simulation.compiled import Compiled, StoppedError
from sagen.simulation.function import Function
from tests.compiler.harness import agree, both, define

RNG = np.random.default_rng(0)
WIDE = RNG.normal(size=2000) * 10.0 ** RNG.uniform(-8, 2, 2000)
SPECIAL = np.array([0.0, -0.0, 1, -1, 0.5, -2, 3, np.inf, -np.inf, np.nan, 1e-310, 1e300, 709.7, -745.0])
ULPS = {
    "exp": 1, "exp2": 1, "log": 1, "log2": 1, "log10": 2, "log1p": 1, "sin": 1, "cos": 1, "cbrt": 3,
    "expm1": 3, "tan": 3, "arctan": 2, "arcsin": 3, "arccos": 3, "sinh": 4, "cosh": 3, "tanh": 5,
    "arcsinh": 3, "arccosh": 3, "arctanh": 3,
}  # fmt: skip


def compute(expressions, **scope):
    body = ", ".join(f"{text!r}: {text}" for text in expressions)
    ((theirs,), (ours,)) = both(define(f"def simulate(): return {{{body}}}", **scope))
    return theirs, ours


def ulps(a, b):
    with np.errstate(all="ignore"):
        return np.where((a == b) | (np.isnan(a) & np.isnan(b)), 0, np.abs(a - b) / np.spacing(np.abs(a)))


def test_each_function_is_within_a_few_last_places_of_numpys():
    values = np.r_[WIDE, SPECIAL[SPECIAL != 1e300]]
    theirs, ours = compute([f"np.{name}(X)" for name in ULPS], X=values)
    worst = {name: ulps(theirs[f"np.{name}(X)"], ours[f"np.{name}(X)"]).max() for name in ULPS}
    assert {name: found for name, found in worst.items() if not found <= ULPS[name]} == {}


def test_functions_of_two_arguments_agree_at_special_values():
    names = ["np.power", "np.arctan2", "np.hypot", "np.fmod", "np.remainder", "np.maximum"]
    theirs, ours = compute([f"{name}(X[:, None], X)" for name in names], X=SPECIAL)
    assert [name for name in theirs if not ulps(theirs[name], ours[name]).max() <= 2] == []


def test_exp_log_and_powers_are_nearly_always_correctly_rounded():
    exact, x, y = Context(prec=50), np.abs(WIDE[:500]), RNG.uniform(-9, 9, 500)
    _, ours = compute(["np.exp(Y)", "np.log(X)", "X**Y"], X=x, Y=y)
    truths = {
        "np.exp(Y)": [exact.exp(Decimal(b)) for b in y],
        "np.log(X)": [exact.ln(Decimal(a)) for a in x],
        "X**Y": [exact.power(Decimal(a), Decimal(b)) for a, b in zip(x, y, strict=True)],
    }
    for name, truth in truths.items():
        errors = ulps(np.array(truth, float), ours[name])
        assert errors.max() <= 1 and errors.mean() < 0.02, name


def test_exact_answers_are_exact():
    _, ours = compute(
        ["10.0**K", "np.log2(2.0**K)", "np.log10(10.0**K)", "np.hypot(3 * K, 4 * K)"], K=np.arange(20.0)
    )
    assert ours.pop("10.0**K").tolist() == [float(10**k) for k in range(20)]
    assert [values.tolist() for values in ours.values()] == [[*range(20)], [*range(20)], [*range(0, 100, 5)]]


@pytest.mark.parametrize("name", ["gamma", "lgamma", "erf", "erfc"])
def test_special_functions(name):
    values = np.r_[RNG.uniform(-6, 25, 300), 1, 2, 5, 0.5]
    ((theirs,), (ours,)) = (frames.values() for frames in compute([f"[math.{name}(x) for x in X]"], X=values))
    np.testing.assert_allclose(ours, theirs, rtol=2e-13, atol=1e-14 if name == "lgamma" else 0)


def test_numbers_are_written_as_python_writes_them():
    values = np.r_[
        WIDE[:300], np.round(WIDE[300:600], 2), 0.125, 2.5, 1e22, 1e-5, 1e16, 999.9996, math.nan
    ].tolist()
    text = "[f'{x} {x:.3g} {x:.2e} {min(x, 1e9):,.2f} {min(x, 1e9):.0%} {round(x, 3)}' for x in X]"
    theirs, ours = compute([text], X=values)
    assert ours[text] == theirs[text].tolist()


EDGES = [0.0, 1.0, -1.0, 0.5, -2.5, -2.0, 3.0, 1000.0, -1000.5, math.inf, -math.inf, math.nan]
OF_ONE = "sqrt log log2 log10 log1p asin acos atanh acosh sin cos tan exp exp2 expm1 sinh cosh gamma lgamma"


@pytest.mark.parametrize(
    "calls, xs, ys",
    [
        ([f"math.{name}(x)" for name in OF_ONE.split()], EDGES, [0.0]),
        ([f"math.{name}(x, y)" for name in ("log", "pow", "fmod", "remainder")], EDGES, EDGES),
        ([f"abs(cmath.{name}(complex(x, y)))" for name in ("log", "exp", "sin", "tan")], [0, 1e3], [0, 1e3]),
        ([f"math.{name}(int(x))" for name in ("factorial", "isqrt")], [-1, 0, 5], [0]),
        ([f"math.{name}(int(x), int(y))" for name in ("comb", "perm")], [-1, 0, 5], [-1, 0, 2, 7]),
        (["max(map(math.sqrt, [x]))", "np.vectorize(math.log)(np.array([x]))[0]", "np.sqrt(x)"], EDGES, [0]),
    ],
)
def test_the_run_stops_just_where_python_raises(calls, xs, ys):
    table = [(which, float(x), float(y)) for which, x, y in product(range(len(calls)), xs, ys)]
    cases = "".join(f"    if which == {at}: return {{'z': {call}}}\n" for at, call in enumerate(calls))
    head = "def simulate(row=sagen.slider(0, low=0, high=999)):\n    which, x, y = TABLE[row].tolist()\n"
    simulate = define(f"{head}{cases}    return {{'z': 0}}", TABLE=np.array(table))
    compiled = Compiled(Function(simulate), {"seed": 1, "row": 0})
    for row, (which, x, y) in enumerate(table):
        frames = compiled.frames(compiled.machine({"seed": 1, "row": row}), 1)
        try:
            with np.errstate(all="ignore"):
                theirs = simulate(row)["z"]
        except (ValueError, ArithmeticError):
            with pytest.raises(StoppedError):
                pytest.fail(f"{calls[which]} gives {next(frames)} at {x}, {y}")
        else:
            np.testing.assert_allclose(next(frames)["z"], theirs, 1e-9, err_msg=f"{calls[which]} at {x}, {y}")


def test_a_kernel_gives_nan_as_in_numba():
    source = "root = numba.njit(lambda x: math.sqrt(x))\ndef simulate(): return {'y': root(-1.0)}"
    assert math.isnan(agree(define(source, numba=numba))[0]["y"])
