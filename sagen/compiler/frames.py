"""How a frame's values reach the host: a table just below the state, with a row for each name.

A row is the value's kind, its number of axes, the address of a copy of it, and its shape. It stays until the
name is yielded again. `machine.py` and the player's `machine.js` read it.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from sagen.compiler.core.builder import Value
from sagen.compiler.core.registry import implements, intrinsic
from sagen.compiler.core.translator import Translator
from sagen.compiler.core.types import Refusal
from sagen.compiler.intrinsics.addresses import address_of, poke
from sagen.compiler.intrinsics.values import beforehand, holds_text, refuse
from sagen.compiler.library.memory import state_address
from sagen.compiler.operations.conversions import truth
from sagen.compiler.operations.values import get_field, get_key, is_struct, keys_of, present
from sagen.compiler.program import LINE

MAX_VALUES, ROW_WORDS = 128, 8
TABLE_BYTES = MAX_VALUES * ROW_WORDS * 4
# A list of texts is one text, each of its parts ended by a zero.
KINDS = ("", "none", "text", "texts", "b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f4", "f8", "c16")
_LATEST_LINE = np.zeros(1, int)


@implements("note_line")
def note_line(line: int) -> None:
    _LATEST_LINE[0] = line


@intrinsic("publish")
def publish(t: Translator, frame: Value) -> None:
    frame = present(t, frame)
    if not is_struct(frame.type):
        raise Refusal(
            f"a frame is {frame.type}, and not a dict whose names are written out",
            'Give one such as {"x": x}.',
        )
    for name in keys_of(t, frame):
        row = _row(t, name)
        given = truth(t, get_field(t, frame, name))
        t.choose(given, lambda: t.call(_output, row, get_key(t, frame, name)), lambda: None)  # noqa: B023
    if t.definition.is_generator:
        t.call(_output_line, _row(t, LINE))


def _row(t: Translator, name: str) -> int:
    if len(t.unit.outputs) == MAX_VALUES and name not in t.unit.outputs:
        raise Refusal(f"frames have more than {MAX_VALUES} names", "Put some in one array.")
    return t.unit.outputs.setdefault(name, len(t.unit.outputs))


@intrinsic()
def complex_for_real(t: Translator) -> None:
    """Note a result that is always complex here, though NumPy makes it real when it can."""
    t.unit.inference.changes += not t.unit.complex_for_real
    t.unit.complex_for_real = True


@intrinsic()
def _check_complex(t: Translator) -> None:
    t.touches_objects = True  # so that a later pass looks again
    if t.unit.complex_for_real:
        raise Refusal("eigenvalues and roots are always complex there", "Give their `.real` and `.imag`.")


def _output_line(row: int) -> None:
    _output(row, _LATEST_LINE[0])


def _kind_of(dtype: Any) -> int:
    return KINDS.index(dtype if isinstance(dtype, str) else dtype.str[1:])


def _output(row: int, value: Any) -> None:
    if value is None:
        _fill_row(row, beforehand(_kind_of, "none"), np.zeros(0))
    elif isinstance(value, str):
        _fill_row(row, beforehand(_kind_of, "text"), value.codes.copy())  # type: ignore[attr-defined]
    elif holds_text(value):
        _fill_row(row, beforehand(_kind_of, "texts"), "".join([text + "\0" for text in value]).codes)  # type: ignore[attr-defined]
    else:
        copy = np.array(value)
        if np.iscomplexobj(copy):
            _check_complex()
        _fill_row(row, beforehand(_kind_of, copy.dtype), copy)


def _fill_row(row: int, kind: int, array: Any) -> None:
    if array.ndim > ROW_WORDS - 3:
        refuse("a frame's array has more than five axes", "Reshape it.")
    address = state_address() - TABLE_BYTES + 4 * ROW_WORDS * row
    for word in (kind, array.ndim, address_of(array), *array.shape):
        poke(address, word)
        address += 4
