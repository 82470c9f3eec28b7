"""What a call means: an intrinsic, a ufunc, a class, or a function whose source is compiled too."""

from __future__ import annotations

import ast
import inspect
import math
import operator
import random
from functools import partial
from types import FunctionType, MethodType
from typing import Any

import numpy as np

from sagen.compiler.core.builder import NOTHING, Value
from sagen.compiler.core.laziness import with_lazy_generators
from sagen.compiler.core.registry import IMPLEMENTATIONS, Intrinsic, stand_in_for
from sagen.compiler.core.source import Definition, syntax_of
from sagen.compiler.core.translator import Translator
from sagen.compiler.core.types import (
    BOOL,
    FLOAT,
    INT,
    NONE,
    Array,
    Known,
    Record,
    Refusal,
    Scalar,
    Target,
    scalar,
)
from sagen.compiler.core.unit import Unit
from sagen.compiler.operations import classes
from sagen.compiler.operations.arithmetic import ufunc
from sagen.compiler.operations.arrays import numeric, unboxed
from sagen.compiler.operations.functions import DEFAULT, call_function
from sagen.compiler.operations.methods import call_method, find_method
from sagen.compiler.operations.operators import get_attribute, get_item, set_item
from sagen.compiler.operations.values import Struct, new_object, pack, present, set_key
from sagen.internals.numba import BORROWED, kernel_options
from sagen.usercode import is_authors

Keywords = dict[str, Value]
_LIBRARY = (
    "sagen.compiler.library.",
    "sagen.compiler.numpy.",
    "sagen.compiler.entry",
    "sagen.compiler.frames",
)
_OUTSIDE = "Work it out at the top of the file, where any library may run, or write it with NumPy."


def apply(t: Translator, callee: Value, arguments: list[Value], keywords: Keywords) -> Value:
    callee = present(t, callee)
    if not isinstance(callee.type, Known):
        return call_method(t, callee, "__call__", *arguments, **keywords)
    *others, last = callee.type.targets
    if not others:
        return _apply_target(t, last, callee, arguments, keywords)
    edges, tag, path = [], t.part(callee, 0), t.path
    for target in callee.type.targets:
        yes, no = t.split(Value(BOOL, t.emit(f"icmp eq i32 {tag}, {target.number}")))
        t.path = (*path, target.number)
        edges += t.follow(yes, partial(_apply_now, t, target, callee, arguments, keywords))
        t.merge(no)
    t.path = path
    return t.merge(edges)


def _apply_now(*arguments: Any) -> Value:
    return _apply_target(*arguments).force()


def _apply_target(t: Translator, target: Target, callee: Value, given: list[Value], named: Keywords) -> Value:
    function, bound = target.value, Value(target.bound, t.part(callee, 1)) if target.bound else NOTHING
    if isinstance(function, Definition):
        return call_function(t, function, _bound(t, function, given, named), bound)
    return call_python(t, function, [bound, *given] if target.bound else given, named)


def call_python(t: Translator, original: Any, given: list[Value], named: Keywords) -> Value:
    if isinstance(original, np.ufunc) and not original.signature and original.nout == 1:
        return _call_ufunc(t, original, given, named)
    if t.dialect == "python" and _asks_if_complex(original, given):
        t.touches_objects = True  # so that a later pass looks again
        if t.unit.complex_for_real:
            raise Refusal("eigenvalues and roots are always complex there", "Test their `.imag`.")
    if t.dialect == "python" and (original is np.real or original is np.imag) and given:
        return get_attribute(t, numeric(t, given[0]), original.__name__)
    if getattr(original, "__module__", "") in ("math", "cmath") and _is_authors_call(t):
        return _call_in_domain(t, original, given, named)
    return _call_stand_in(t, original, given, named)


def _asks_if_complex(function: Any, given: list[Value]) -> bool:
    if function is isinstance:
        return getattr(given[0].type, "kind", "") == "c"
    return function is np.iscomplexobj or function is np.isrealobj


def _is_authors_call(t: Translator) -> bool:
    """Whether plain Python calls this function, or has handed it to the library, as with `map`."""
    if t.dialect != "library":
        return t.dialect == "python"
    owner = getattr(getattr(t.node, "func", None), "value", None)
    return getattr(owner, "id", "") not in ("math", "cmath")


def _call_in_domain(t: Translator, function: Any, given: list[Value], named: Keywords) -> Value:
    """Python's `math` raises an error where NumPy and Numba give NaN or an infinity."""
    result, name = _call_stand_in(t, function, given, named).force(), name_of(function)
    if takes := IMPLEMENTATIONS.get((function, ValueError)):
        t.require(t.call(takes, *given).ref, f"`{name}` is given a number outside its domain", ValueError)
    if fits := IMPLEMENTATIONS.get((function, OverflowError)):
        t.require(t.call(fits, result, *given).ref, f"the result of `{name}` is too large")
    return result


def _call_stand_in(t: Translator, original: Any, given: list[Value], named: Keywords) -> Value:
    function = stand_in_for(original)
    if isinstance(function, Intrinsic):
        try:
            inspect.signature(function.write).bind(t, *given, **named)
        except TypeError as error:
            raise Refusal(f"`{name_of(original)}` cannot take these arguments in the browser") from error
        return function.write(t, *given, **named) or NOTHING
    if isinstance(original, operator.itemgetter | operator.attrgetter):
        key: Any = original.__reduce__()[1][0]
        return (
            get_attribute(t, given[0], key)
            if isinstance(original, operator.attrgetter)
            else get_item(t, given[0], t.constant(key))
        )
    if isinstance(function, type):
        return _construct(t, function, given, named)
    if definition := definition_of(t.unit, function):
        result = call_function(t, definition, _bound(t, definition, given, named), NOTHING)
        return (
            result
            if t.dialect == "library" or original is IMPLEMENTATIONS["as_array"]
            else unboxed(t, result)
        )
    return _call_wrapped(t, function, given, named)


def _call_wrapped(t: Translator, function: Any, given: list[Value], named: Keywords) -> Value:
    owner = getattr(function, "__self__", None)
    if function is np.random.seed:
        function, owner = np.random.RandomState.seed, np.random.rand.__self__  # type: ignore[attr-defined]
    if isinstance(function, partial):
        return t.call(function.func, *function.args, *given, **{**function.keywords, **named})
    if isinstance(function, MethodType) and definition_of(t.unit, function.__func__):
        return t.call(function.__func__, owner, *given, **named)
    if isinstance(owner, np.random.Generator | np.random.RandomState | random.Random):
        return t.call(_method_of(t, stream := _stream(t, owner), function.__name__), stream, *given, **named)
    if isinstance(function, np.vectorize):
        return t.library("elementwise", function.pyfunc, *given)
    if isinstance(owner, np.ufunc) and f"ufunc.{function.__name__}" in IMPLEMENTATIONS:
        return t.library(f"ufunc.{function.__name__}", owner, *given, **named)
    if hasattr(function, "cache_info") and not named:
        return t.library("remembered", function.__wrapped__, t.unit.memo(function), pack(t, given))
    raise Refusal(f"`{name_of(function)}` is not compiled", _OUTSIDE)


def _stream(t: Translator, generator: Any) -> Value:
    if generator is np.random.rand.__self__ or generator is random.random.__self__:  # type: ignore[attr-defined]
        seed = get_attribute(t, state_of(t), "seed")
        return t.library("global_stream", isinstance(generator, np.random.RandomState) or None, seed)
    return t.constant(generator)


def _method_of(t: Translator, stream: Value, name: str) -> Any:
    if method := find_method(stream.type, name):
        return method
    raise Refusal(f"`{name}` is not compiled for {stream.type}", "Draw it from the `rng` argument.")


def state_of(t: Translator) -> Value:
    """The record that holds the seed and the controls."""
    return Value(Record(t.unit.state), t.emit(f"inttoptr {t.library('state_address')} to ptr"))


def arity(t: Translator, callee: Value, named: list[Any]) -> int | None:
    """How many positional arguments a function needs, which tells how long an array after `*` must be."""
    target = callee.type.targets[0] if isinstance(callee.type, Known) else None
    function = target and target.value
    if isinstance(function, np.ufunc) or function in (math.hypot, math.atan2, complex):
        return getattr(function, "nin", 2)
    definition = (
        function if isinstance(function, Definition) else definition_of(t.unit, stand_in_for(function))
    )
    if not definition or definition.node.args.vararg:
        return None
    needed = [p for p in definition.parameters if p.arg not in definition.defaults and p.arg not in named]
    return len(needed) - bool(target and target.bound and function is not definition)


def name_of(function: Any) -> str:
    module = getattr(function, "__module__", None) or type(getattr(function, "__self__", function)).__module__
    name = getattr(function, "__name__", None) or getattr(function, "name", type(function).__name__)
    public = [part for part in module.split(".") if not part.startswith("_") and part != "builtins"]
    return ".".join([*public, str(name)])


def _call_ufunc(t: Translator, function: np.ufunc, given: list[Value], named: Keywords) -> Value:
    if named.keys() - {"out", "where"} or len(given) != function.nin:
        raise Refusal(f"`{function.__name__}` takes only `out` and `where` as options in the browser")
    result = ufunc(t, function, given)
    if "out" not in named:
        return result
    chosen = t.call(np.where, named["where"], result.force(), named["out"]) if "where" in named else result
    set_item(t, named["out"], t.constant(...), chosen)
    return named["out"]


def definition_of(unit: Unit, function: Any) -> Definition | None:
    """A function's source, if it is an author's or sagen's. Other libraries lean on too much of Python."""
    options = kernel_options(function)
    plain = function.py_func if options else function
    if not isinstance(plain, FunctionType):
        return None
    if function not in unit.definitions:
        module, file = plain.__globals__.get("__name__", ""), plain.__code__.co_filename
        if module.startswith(_LIBRARY):
            definition = Definition(syntax_of(plain), plain, "library", getattr(plain, "checked", False))
            definition.attributes = getattr(plain, "attributes", "")
        elif options or module.startswith(BORROWED):
            definition = Definition(syntax_of(plain), plain, "kernel", bool(options and options.checked))
            definition.attributes = "alwaysinline" if options and options.inline else ""
        elif is_authors(file) or module.startswith(("sagen.", "__main__")):
            definition = Definition(with_lazy_generators(syntax_of(plain)), plain, "python")
        else:
            return None
        unit.definitions[function] = definition
    return unit.definitions[function]


def _bound(t: Translator, definition: Definition, given: list[Value], named: Keywords) -> list[Value]:
    """A call's arguments in the order of the parameters."""
    spec = definition.node.args
    positional = [parameter.arg for parameter in (*spec.posonlyargs, *spec.args)]
    values = dict(zip(positional, given, strict=False)) | named
    if spec.vararg:
        values[spec.vararg.arg] = pack(t, given[len(positional) :])
    names = [parameter.arg for parameter in definition.parameters]
    if spec.kwarg:
        values[spec.kwarg.arg] = others = new_object(t, t.site(Struct))
        for name in (name for name in named if name not in names):
            set_key(t, others, name, named[name])
    if not spec.kwarg and (unknown := [name for name in named if name not in names]):
        raise Refusal(f"`{definition.name}` has no option `{unknown[0]}` in the browser", "Do without it.")
    if len(given) > len(positional) and not spec.vararg:
        raise Refusal(f"`{definition.name}` cannot take these arguments in the browser", "Name each one.")
    for name in (name for name in names if name not in values):
        if name not in definition.defaults:
            raise Refusal(f"`{definition.name}` is not given `{name}`")
        values[name] = DEFAULT if definition.parent else t.constant(_default(definition.function, name))
    if definition.dialect != "library":
        return [values[name] for name in names]
    return [_prepared(t, parameter, values[parameter.arg]) for parameter in definition.parameters]


def _default(function: FunctionType, name: str) -> Any:
    names = function.__code__.co_varnames[: function.__code__.co_argcount]
    defaults = dict(zip(names[::-1], (function.__defaults__ or ())[::-1], strict=False))
    return (defaults | (function.__kwdefaults__ or {}))[name]


def _prepared(t: Translator, parameter: ast.arg, value: Value) -> Value:
    """Do what the annotation of a stand-in's parameter asks for."""
    wanted = getattr(parameter.annotation, "id", "")
    if wanted in ("int", "float", "Number") and value.type != NONE:
        value = unboxed(t, present(t, value))
        return t.call(float, value) if wanted == "float" and value.type != FLOAT else (
            t.library("whole", value) if wanted == "int" and value.type != INT else value
        )  # fmt: skip
    if wanted not in ("AnyArray", "DenseArray", "FloatArray") or value.type == NONE:
        return value
    value = present(t, value)
    value = value if isinstance(value.type, Array) else t.library("as_array", value)
    item: Scalar = FLOAT if wanted == "FloatArray" and value.type.item.kind != "c" else value.type.item
    return value if wanted == "AnyArray" else t.convert(value, Array(item, value.type.ndim))


def _construct(t: Translator, cls: type, given: list[Value], named: Keywords) -> Value:
    if issubclass(cls, np.generic):
        return t.library("as_dtype", given[0], scalar(cls).dtype)
    if not (hasattr(cls, "_fields") or classes.is_authors_class(cls) or cls.__module__.startswith(_LIBRARY)):
        raise Refusal(f"`{name_of(cls)}` is not compiled", _OUTSIDE)
    return classes.construct(t, cls, given, named)
