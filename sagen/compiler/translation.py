"""Translating all that an entry point reaches, again and again until no type widens any more."""

from __future__ import annotations

from dataclasses import dataclass, field
from importlib import import_module
from pkgutil import walk_packages
from typing import Any

import numpy as np

from sagen.compiler import library, numpy, syntax
from sagen.compiler.core.builder import UNKNOWN
from sagen.compiler.core.translator import RAISED
from sagen.compiler.core.types import ANY_LENGTH, FLOAT, INT32, NONE, Record, Refusal
from sagen.compiler.core.unit import Fault, Hooks, Unit
from sagen.compiler.entry import FunctionEntry, KernelsEntry, entry_point
from sagen.compiler.frames import TABLE_BYTES
from sagen.compiler.intrinsics import aliases
from sagen.compiler.operations.calls import apply, definition_of
from sagen.compiler.operations.constants import constant
from sagen.compiler.operations.conversions import convert
from sagen.compiler.operations.functions import bring_up_to_date, specialisation
from sagen.compiler.operations.values import is_struct
from sagen.compiler.wasm import STACK_BYTES

_MOST_PASSES = 60

# Importing a module registers what it translates or stands in for.
for _package in (syntax, library, numpy):
    for _module in walk_packages(_package.__path__, f"{_package.__name__}."):
        import_module(_module.name)
aliases.register()


@dataclass
class Translation:
    text: str  # LLVM's
    faults: list[Fault]
    outputs: list[str]
    is_random: bool
    constants: list[Any] = field(repr=False)  # the author's arrays and collections, which a run may change
    rebound: list[tuple[dict[str, Any], str]] = field(repr=False)  # and their `global` variables


def translate(
    entry: FunctionEntry | KernelsEntry, state: np.dtype[np.void], nudged: bool = False
) -> Translation:
    """Raises `Obstacle` if the code cannot be compiled."""
    unit = Unit(Hooks(apply, constant, convert), entry, state, nudged)
    try:
        return _settle(unit)
    except Obstacle:
        if not unit.fractional_powers:
            raise
        # As in `range(2 ** (depth - level))`. A negative exponent then stops the run, and so is not missed.
        unit = Unit(unit.hooks, entry, state, nudged)
        unit.whole_powers = True
        return _settle(unit)


def _settle(unit: Unit) -> Translation:
    ANY_LENGTH.set(unit.any_length)
    for _ in range(_MOST_PASSES):
        unit.passes, unit.problems, changes = unit.passes + 1, [], unit.inference.changes
        definition = definition_of(unit, entry_point)
        assert definition
        root = specialisation(
            unit, definition, [NONE, Record(unit.state), INT32, FLOAT, FLOAT], [UNKNOWN] * 4
        )
        bring_up_to_date(unit, root)
        if _learn_mappings(unit) or unit.inference.changes != changes:
            continue
        if root.blocked and not unit.settled:
            unit.settled = True
        elif unit.problems:
            raise Obstacle(*unit.problems[0])
        else:
            text = unit.text(root) + _glue(unit, root.name, root.result.llvm)
            rebound = [(scope, name) for (_, name), (scope, _) in unit.rebound.items()]
            return Translation(
                text, [*unit.faults], [*unit.outputs], unit.is_random, [*unit.constants.values()], rebound
            )
    raise Obstacle(
        Refusal("its types never settle", "Keep each name and list to one kind of value."), unit.place
    )


class Obstacle(Exception):
    """A `Refusal` and the place of the author's code that it is about, if that is known."""


def _learn_mappings(unit: Unit) -> bool:
    """Make hash tables of the dicts whose keys turn out not to be all literal."""
    found = {
        origin: place
        for refusal, place in reversed(unit.problems)
        for kind in filter(is_struct, refusal.about)
        for origin in kind.origins  # type: ignore[attr-defined]
        if origin not in unit.mappings
    }
    if found:
        unit.mappings |= found
        unit.forget_objects()
    return bool(found)


def _glue(unit: Unit, root: str, result: str) -> str:
    unequal = unit.fault(Fault("arrays of unfit shapes are combined"))
    too_deep = unit.fault(Fault("the recursion is too deep"))
    nothing = "{} zeroinitializer"  # it is neither a generator nor a closure
    call = f"call {result} {root}({nothing}, {nothing}, ptr %state, i32 %what, double %x, double %y)"
    return f"""
declare void @fail(i32) noreturn cold nounwind inaccessiblememonly
@stack_limit = internal global ptr null
{RAISED} = internal global i32 0
define i32 @entry(ptr %state, i32 %what, double %x, double %y) "wasm-export-name"="entry" {{
  %limit = getelementptr i8, ptr %state, i32 {TABLE_BYTES + 2**14 - STACK_BYTES}
  store ptr %limit, ptr @stack_limit
  %more = {call}
  ret i32 {"%more" if result == "i32" else 0}
}}
define internal i32 @broadcast(i32 %a, i32 %b) nounwind {{
  %same = icmp eq i32 %a, %b  %a1 = icmp eq i32 %a, 1  %b1 = icmp eq i32 %b, 1
  %one = or i1 %a1, %b1  %fits = or i1 %same, %one  %size = select i1 %a1, i32 %b, i32 %a
  br i1 %fits, label %yes, label %no
  yes: ret i32 %size
  no: call void @fail(i32 {unequal})  unreachable
}}
define internal void @check_stack(ptr %here) nounwind {{
  %limit = load ptr, ptr @stack_limit  %fits = icmp ugt ptr %here, %limit
  br i1 %fits, label %yes, label %no
  yes: ret void
  no: call void @fail(i32 {too_deep})  unreachable
}}
"""
