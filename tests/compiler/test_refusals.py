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


@pytest.mark.parametrize(
    "body, words",
    [
        (["for k in range(3):", "    if k * x > 1: y = k"], "'y' has no value yet"),
        (["try: y = math.log(x)", "except ValueError: pass"], "'y' has no value yet"),
        (["for k in range(2):", "    if x or k: y = last", "    if x: last = k"], "'last' has no value yet"),
        (["if x: z = 1", "y = (lambda: z)()"], "'z' has no value yet"),
        (["y = np.ones(2, np.uint8) + int(x + 300)"], "does not fit the uint8"),
        (["y = np.linalg.lstsq(np.eye(2) / x, [1, 2])[0]"], "holds NaN"),
        (["items = iter([1, 2])", "y = list(zip(items, items))"], "one iterator twice"),
        (["y = 4 >> int(x - 1)"], "negative count"),
        (["y = np.average([1, 2], weights=[x, x])"], "add up to zero"),
    ],
)
def test_the_run_stops_where_it_would_make_up_a_value(body, words):
    lines = "".join(f"    {line}\n" for line in [*body, "return {'y': y}"])
    with pytest.raises(StoppedError, match=words):
        both(define(f"def simulate(x=sagen.slider(0.0, low=0, high=1)):\n{lines}"))


@pytest.mark.parametrize("caught", ["NameError", "RecursionError"])
def test_a_handler_of_the_interpreters_own_errors_is_refused(caught):
    assert "does not raise" in refusal(["try: y = x", f"except {caught}: y = 0", "return {'y': y}"])


def test_numpy_cannot_be_told_to_raise():
    assert "raises no error" in refusal(["with np.errstate(all='raise'): return {'y': np.log(x)}"])


@pytest.mark.skipif(np.iscomplexobj(np.linalg.eigvals(np.eye(1))), reason="NumPy's are always complex too")
def test_eigenvalues_cannot_be_asked_whether_they_are_complex():
    assert "always complex" in refusal(["return {'y': np.iscomplexobj(np.linalg.eigvals(np.eye(2)))}"])


def test_roots_of_complex_coefficients_are_refused():
    assert "real numbers" in refusal(["return {'y': np.roots([1, 1j]).real}"])


def test_an_attribute_that_was_never_set_stops_the_run():
    simulate = define("""
class Cell:
    def __init__(self, x):
        if x: self.age = x
def simulate(x=sagen.slider(1, low=0, high=1)): return {"y": Cell(x).age}
""")
    agree(simulate)
    with pytest.raises(StoppedError, match="'age' has no value yet"):
        both(simulate, x=0)


@pytest.mark.skipif(np.iscomplexobj(np.linalg.eigvals(np.eye(1))), reason="NumPy's are always complex too")
@pytest.mark.parametrize("root", ["np.sqrt(w)", "np.log(w)", "w ** 0.5"])
def test_a_real_eigenvalue_does_not_become_complex(root):
    simulate = define(f"""
def simulate(x=sagen.slider(1, low=-1, high=1), turn=sagen.slider(0, low=0, high=1)):
    w = np.linalg.eigvals(np.array([[x, 0, 0], [0, 2, turn], [0, -turn, 2]]))
    return {{"y": np.sort(abs({root}))}}
""")
    agree(simulate)
    agree(simulate, x=-1, turn=1)
    with pytest.raises(StoppedError, match="real eigenvalue"):
        both(simulate, x=-1)


def test_super_is_refused_where_the_order_of_bases_decides():
    source = """
class A:
    def f(self): return 1
class B(A):
    def f(self): return super().f() + 2
class C(A):
    def f(self): return super().f() + 4
class D(B, C): pass
def simulate(): return {"y": D().f()}
"""
    with pytest.raises(CannotCompileError, match="order of several bases"):
        both(define(source))


@pytest.mark.parametrize(
    "body, words",
    [
        ("def __new__(cls): return object.__new__(cls)", "`__new__` is not compiled"),
        ("def __setattr__(self, name, value): pass\n def __init__(self): self.x = 1", "`__setattr__` is not"),
        ("def __init__(self): self.size = lambda: 2", "cannot be set"),
        ("size = 3", "is a value in one class"),
    ],
)
def test_a_class_whose_attributes_the_module_would_mistake_is_refused(body, words):
    source = f"class A:\n def size(self): return 1\nclass B(A):\n {body}\n"
    with pytest.raises(CannotCompileError, match=words):
        both(define(source + "def simulate(): return {'y': B().size()}"))
