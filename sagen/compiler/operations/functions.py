"""Compiling a function once for each set of argument types. A generator becomes an LLVM coroutine."""

from __future__ import annotations

import re
from functools import reduce
from typing import Any

from sagen.compiler.core.builder import NOTHING, UNKNOWN, Unreachable, Value, zero
from sagen.compiler.core.registry import IMPLEMENTATIONS
from sagen.compiler.core.source import Definition
from sagen.compiler.core.translator import ROOT, Translator
from sagen.compiler.core.types import INT32, NEVER, Empty, Object, Refusal, Type, can_join, has_objects, join
from sagen.compiler.core.unit import Specialisation, Unit
from sagen.compiler.operations import names
from sagen.compiler.operations.values import TRUE, allocate, new_object, set_field

DEFAULT = Value(Empty("a default"), "zeroinitializer")  # of a nested function, which works it out itself
_DEEPEST = 60
_ROOT_BYTES = "ROOT_BYTES"
_KEEPING = re.compile(rf"^(?:{ROOT} .*|.*, ptr %roots, .*)$", re.MULTILINE)


def call_function(t: Translator, definition: Definition, arguments: list[Value], outer: Value) -> Value:
    """`arguments` are in the order of its parameters. `outer` is a closure's environment."""
    fixed = [
        value.const if getattr(parameter.annotation, "id", "") == "Fixed" and definition.dialect == "library"
        else UNKNOWN
        for parameter, value in zip(definition.parameters, arguments, strict=True)
    ]  # fmt: skip
    arguments = [outer, *arguments]
    callee = specialisation(t.unit, definition, [value.type for value in arguments], fixed, t.catching)
    arguments = list(map(t.convert, arguments, callee.arguments))
    generator = new_object(t, _generator_type(t.unit, callee)) if definition.is_generator else NOTHING
    bring_up_to_date(t.unit, callee)
    t.function.callees[callee] = None
    t.allocates |= callee.allocates
    t.touches_objects |= not callee.final
    t.blocked |= callee.blocked
    given = ", ".join(map(str, [generator, *arguments]))
    if definition.is_generator:
        t.do(f"call ptr {callee.name}({given})")
        return generator
    result = Value(callee.result, t.emit(f"call {callee.result.llvm} {callee.name}({given})"), callee.const)
    if t.catching and (callee.raises or callee.running or callee.recursive):
        t.pass_on_error()
    if callee.result == NEVER:
        t.blocked |= not callee.final
        t.end("unreachable")
        raise Unreachable
    return t.keep(result)


def specialisation(
    unit: Unit,
    definition: Definition,
    types: list[Type],
    fixed: list[Any],
    catching: frozenset[type] = frozenset(),
) -> Specialisation:
    for running in unit.stack:
        # Recursion on a list that is made anew at each level must not make a new function for each level.
        recursive = running.definition is definition and definition.dialect != "library"
        if recursive and running.catching == catching and all(map(can_join, running.arguments, types)):
            types = list(map(join, running.arguments, types))
            if types == running.arguments:
                return running
    if len(unit.stack) > _DEEPEST:
        raise Refusal("each level of this recursion has other types", "Pass lists, not tuples that grow.")
    key = definition, tuple(types), repr(fixed), catching
    if key not in unit.specialisations:
        unit.functions += 1
        name = f"@{definition.name if definition.dialect == 'library' else 'f'}.{unit.functions}"
        unit.specialisations[key] = Specialisation(name, definition, types, fixed=fixed, catching=catching)
    return unit.specialisations[key]


def _generator_type(unit: Unit, function: Specialisation) -> Object:
    if "generator" not in function.sites:
        function.sites["generator"] = Object(IMPLEMENTATIONS["Generator"], unit.inference)
    return function.sites["generator"]


def bring_up_to_date(unit: Unit, function: Specialisation) -> None:
    if function.running:
        function.recursive = function.allocates = True
        return
    passes, changes = function.translated_at
    if function.final or (
        passes == unit.passes and not (function.blocked and changes < unit.inference.changes)
    ):
        return
    place, function.running = unit.place, True
    unit.stack.append(function)
    try:
        while (t := _translate(unit, function)).widened:
            pass
    finally:
        unit.place, function.running = place, False
        unit.stack.pop()
    function.final = not (t.touches_objects or any(map(has_objects, function.arguments)))
    function.allocates, function.blocked, function.raises = t.allocates, t.blocked, bool(t.raised)
    function.translated_at = unit.passes, unit.inference.changes
    function.text = _text(t)


def _translate(unit: Unit, function: Specialisation) -> Translator:
    t, function.callees, problems = Translator(unit, function), {}, len(unit.problems)
    with t.attempt():
        _begin(t)
        t.run(t.definition.statements)
    t.returns += t.leave()
    result = function.result if function.recursive else NEVER
    with t.attempt():
        if t.definition.is_generator:
            _end_generator(t)
        else:
            result = reduce(join, (edge.value.type for edge in t.returns), result)
            _return(t, result)
    if function.recursive and result != function.result:
        unit.inference.changes += 1
    results = {(edge.value.type, repr(edge.value.const)): edge.value.const for edge in t.returns}
    is_fixed = len(results) == 1 and not (function.recursive or t.blocked)
    function.result, function.const = result, next(iter(results.values())) if is_fixed else UNKNOWN
    if t.widened:
        del unit.problems[problems:]
    return t


def _begin(t: Translator) -> None:
    function = t.function
    outer, *types = function.arguments
    bound = Value(outer, "%a0") if isinstance(outer, Object) else NOTHING
    arguments = [Value(kind, f"%a{at + 1}", function.fixed[at]) for at, kind in enumerate(types)]
    if t.definition.is_generator:
        _begin_generator(t)
        t.keep(bound)
    names.open_environment(t, bound)
    for parameter, value in zip(t.definition.parameters, arguments, strict=True):
        if value.type == DEFAULT.type:
            value = names.default_of(t, bound, parameter.arg)
        names.store(t, parameter.arg, names.kept(t, value))
    if t.definition.is_generator:
        suspend(t)


def _return(t: Translator, kind: Type) -> None:
    for edge in t.returns:
        with t.attempt():
            t.enter(edge)
            t.end(f"ret {t.convert(edge.value, kind)}")
    for edge in t.raised:
        t.enter(edge)
        t.end(f"ret {zero(kind)}")


def _begin_generator(t: Translator) -> None:
    """LLVM keeps a paused generator's variables in one block. Its roots for the collector follow them."""
    t.generator = Value(_generator_type(t.unit, t.function), "%generator")
    token = t.intrinsic("coro.id", "token", "i32 0", *["ptr null"] * 3)
    size = t.intrinsic("coro.size.i32", "i32")
    size = t.emit(f"and i32 {t.emit(f'add i32 {size}, 7')}, -8")
    block = allocate(t, t.emit(f"add i32 {size}, {_ROOT_BYTES}"), scanned=True)
    t.do(f"%handle = bitcast ptr {t.intrinsic('coro.begin', 'ptr', f'token {token}', f'ptr {block}')} to ptr")
    t.do(f"%roots = getelementptr i8, ptr {block}, i32 {size}")
    set_field(t, t.generator, "handle", Value(INT32, t.emit("ptrtoint ptr %handle to i32")))
    set_field(t, t.generator, "done", t.constant(False))


def suspend(t: Translator) -> None:
    state, resumed = t.intrinsic("coro.suspend", "i8", "token none", "i1 false"), t.new_block()
    t.end(f"switch i8 {state}, label %paused [i8 0, label {resumed.label}]")
    t.block = resumed


def _end_generator(t: Translator) -> None:
    # A generator may be resumed outside the `try` that it was made in, so no error of its own is caught.
    for edge in t.raised:
        t.follow([edge], lambda: t.fail("an error leaves a generator, and the browser cannot catch it"))
    set_field(t, t.generator, "result", t.merge(t.returns))
    set_field(t, t.generator, "done", TRUE)
    suspend(t)


def _text(t: Translator) -> str:
    function, body = t.function, t.body()
    parameters = ", ".join(f"{kind.llvm} %a{at}" for at, kind in enumerate(function.arguments))
    if t.definition.is_generator:
        t.unit.declarations["declare void @llvm.coro.end(ptr, i1, token)"] = None
        return (
            f"define internal ptr {function.name}(ptr %generator, {parameters}) presplitcoroutine {{\n"
            f"{body.replace(_ROOT_BYTES, str(4 * t.roots))}\n"
            "paused:\ncall void @llvm.coro.end(ptr %handle, i1 false, token none)\nret ptr %handle\n}"
        )
    # Nothing is collected while a function that allocates nothing runs, so it need note no roots.
    body = f"%roots = alloca ptr, i32 {t.roots}\n{body}" if t.allocates else _KEEPING.sub("", body)
    if function.recursive:
        body = body.replace("br label", "call void @check_stack(ptr %roots)\nbr label", t.allocates)
    head = f"define internal {function.result.llvm} {function.name}({{}} %generator, {parameters})"
    return f"{head} nounwind {t.definition.attributes} {{\n{body}\n}}"
