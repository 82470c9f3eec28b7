"""What cannot be compiled faithfully is refused at the line to mend, or stops the run."""

import numpy as np
import pytest

from sagen.simulation.compiled import CannotCompileError, StoppedError
from tests.compiler.harness import agree, both, define


def refusal(body):
    with pytest.raises(CannotCompileError) as raised:
        both(define("def simulate(x=0.0):\n" + "".join(f"    {line}\n" for line in body)))
    return raised.value.cause


@pytest.mark.parametrize("caught", ["", "Exception", "ZeroDivisionError", "(KeyError, ArithmeticError)"])
def test_a_handler_that_the_module_would_pass_over_is_refused(caught):
    cause = refusal(["try: y = 1 / x", f"except {caught}: y = 0", "return {'y': y}"])
    assert "would catch `ZeroDivisionError`" in cause


def test_a_dict_of_unlike_values_is_blamed_where_any_may_be_taken():
    cause = refusal(
        ["body = {'name': 'Io', 'mass': x}", "key = 'mass' if x else 'name'", "return {'y': body[key]}"]
    )
    assert cause.startswith("`return {'y': body[key]}`") and "dict of line 8" in cause


@pytest.mark.skipif(np.iscomplexobj(np.linalg.eigvals(np.eye(1))), reason="NumPy's are always complex too")
def test_eigenvalues_that_numpy_makes_real_are_not_shown_as_complex():
    assert "always complex" in refusal(["return {'y': np.linalg.eigvals(np.eye(2))}"])


@pytest.mark.parametrize("roots", ["map(math.sqrt, [4.0, x])", "roots_of([4.0, x])"])
def test_an_error_that_leaves_a_generator_stops_the_run(roots):
    source = f"""
def roots_of(items):
    for item in items:
        yield math.sqrt(item)
def simulate(x=-1.0):
    try:
        return {{"y": list({roots})}}
    except ValueError:
        return {{"y": [0.0]}}
"""
    with pytest.raises(StoppedError, match="leaves a generator"):
        both(define(source))


def test_a_power_of_a_difference_is_exact_or_stops_the_run():
    simulate = define("def simulate(n=sagen.slider(1, low=0, high=40)): return {'y': 3 ** (n - 2) % 10}")
    for n in (0, 2, 35):
        agree(simulate, n=n)
    with pytest.raises(StoppedError, match="make its base a float"):
        both(simulate, n=36)
