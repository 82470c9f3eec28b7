"""The state of translating one function: its variables, its paths of control and how they meet again.

A variable has a type at each point of the code, not one for the whole function. Where paths meet, each
converts its variables to types that can hold what any of the paths has.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import reduce
from typing import Any, NamedTuple, NoReturn, TypeVar

from sagen.compiler.core.builder import NOTHING, UNKNOWN, Block, Builder, Unreachable, Value, number
from sagen.compiler.core.registry import IMPLEMENTATIONS
from sagen.compiler.core.types import BOOL, NEVER, Object, Refusal, Type, can_join, join, mismatch
from sagen.compiler.core.unit import Fault, Place, Specialisation, Unit

Handler = TypeVar("Handler", bound=Callable[..., Any])
HANDLERS: dict[type, Callable[..., Any]] = {}
ROOT = "store volatile ptr"
RAISED = "@raised"  # while an error is on its way to a handler, a bit for each class that catches it


def translates(*kinds: type) -> Callable[[Handler], Handler]:
    """Make a function the translation of these kinds of syntax."""

    def register(handler: Handler) -> Handler:
        HANDLERS.update(dict.fromkeys(kinds, handler))
        return handler

    return register


class Binding(NamedTuple):
    type: Type
    const: Any = UNKNOWN
    clash: Type | None = None  # a type that it has on another path, which makes it unusable
    unsure: bool = False  # some path here may not have given it a value


Variables = dict[str, Binding]


class Edge(NamedTuple):
    """A path of control that has yet to be led somewhere."""

    block: Block
    variables: Variables
    value: Value = NOTHING


@dataclass
class Loop:
    ends: list[Edge] = field(default_factory=list)  # where it ran out of items, or its condition failed
    breaks: list[Edge] = field(default_factory=list)
    continues: list[Edge] = field(default_factory=list)


class Translator(Builder):
    def __init__(self, unit: Unit, function: Specialisation) -> None:
        super().__init__()
        self.unit, self.function, self.definition = unit, function, function.definition
        self.dialect = self.definition.dialect
        self.variables: Variables = {}
        self.loops: list[Loop] = []
        self.returns: list[Edge] = []
        self.catching = function.catching  # the errors that a `try`, here or in a caller, is waiting for
        self.raised: list[Edge] = []  # the paths on which one of those has been raised
        self.unbound: set[str] = set()  # variables that were read before any path had set them
        self.clashing: set[str] = set()  # those that were read where paths give them unlike types
        self.path: tuple[int, ...] = ()  # which turn of each unrolled loop this is
        self.node: ast.AST = self.definition.node
        self.environment = self.outer = self.generator = NOTHING  # captured variables; those of its maker
        self.roots = 0
        self.widened = self.allocates = self.touches_objects = self.blocked = False
        self._slots: dict[tuple[str, str], tuple[str, int]] = {}

    def operand(self, node: ast.AST) -> Value:
        """Translate a node. Arithmetic on arrays is put off, so that more can join it in one loop."""
        outer, self.node = self.node, node
        if self.definition.is_authors:
            self.unit.place = Place(self.definition.file, node.lineno)  # type: ignore[attr-defined]
        if type(node) not in HANDLERS:
            raise Refusal(
                f"Python's `{type(node).__name__.lower()}` is not compiled", "Write it another way."
            )
        value: Value = HANDLERS[type(node)](self, node)
        self.node = outer
        return value

    def evaluate(self, node: ast.AST) -> Value:
        return self.operand(node).force()

    def run(self, statements: Iterable[ast.stmt]) -> None:
        with self.attempt():
            for statement in statements:
                if self.block:
                    self.operand(statement)

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """End the path at a problem. It counts only if it is still there once all types have settled."""
        path, loops = self.path, len(self.loops)
        try:
            yield
        except Unreachable:
            self.block = None
        except Refusal as refusal:
            self.unit.problems.append((refusal, self.unit.place))
            self.block, self.touches_objects, self.blocked = None, True, True
        self.path = path
        del self.loops[loops:]

    def call(self, function: Any, *arguments: Any, **named: Any) -> Value:
        """Call a function with values, or with Python's own constants."""
        given = [self.constant(item) for item in arguments]
        keywords = {name: self.constant(item) for name, item in named.items()}
        return self.unit.hooks.apply(self, self.constant(function), given, keywords).force()

    def library(self, name: str, *arguments: Any, **named: Any) -> Value:
        """Call a part of the runtime that has no counterpart in Python, by its name."""
        return self.call(IMPLEMENTATIONS[name], *arguments, **named)

    def constant(self, value: Any) -> Value:
        return value if isinstance(value, Value) else self.unit.hooks.constant(self, value)

    def convert(self, value: Value, kind: Type) -> Value:
        return value if value.type == kind else self.unit.hooks.convert(self, value, kind)

    def intrinsic(self, name: str, result: str, *arguments: Any) -> str:
        """Call one of LLVM's own functions, with arguments that are written with their types."""
        kinds = ", ".join(str(item).rpartition(" ")[0] for item in arguments)
        self.unit.declarations[f"declare {result} @llvm.{name}({kinds})"] = None
        call = f"call {result} @llvm.{name}({', '.join(map(str, arguments))})"
        return self.emit(call) if result != "void" else self.do(call) or ""  # type: ignore[func-returns-value]

    def site(self, cls: type, key: Hashable = None) -> Object:
        """The type of the objects that are made at this place in the code."""
        key, sites = (key or (self.node, self.path), cls), self.function.sites
        self.touches_objects = True
        return sites[key] if key in sites else sites.setdefault(key, Object(cls, self.unit.inference))

    def fail(self, message: str, error: type | None = None) -> NoReturn:
        """Stop the run, unless Python's class for the error is given and a `try` is waiting for it."""
        if error and (classes := [cls for cls in self.catching if issubclass(error, cls)]):
            self.do(f"store i32 {self.unit.error_bits(classes)}, ptr {RAISED}")
            self.raised += self.leave()
            raise Unreachable
        place = self.unit.place if self.dialect == "kernel" else None
        self.do(f"call void @fail(i32 {self.unit.fault(Fault(message, place))})")
        self.end("unreachable")
        raise Unreachable

    def require(self, condition: str, message: str, error: type | None = None) -> None:
        fine, self.block = self.fork(condition)
        with self.attempt():
            self.fail(message, error)
        self.block = fine

    def pass_on_error(self) -> None:
        """After a call, leave this path if the function has raised an error."""
        fine, self.block = self.fork(self.emit(f"icmp eq i32 {self.emit(f'load i32, ptr {RAISED}')}, 0"))
        self.raised += self.leave()
        self.block = fine

    def wait_for_type(self, message: str) -> NoReturn:
        """Stop at a value that nothing has yet been seen to store. A later pass may get further."""
        self.blocked = True
        self.fail(message)

    def keep(self, value: Value, first: int | None = None) -> Value:
        """Note a value's pointers on the stack, where the garbage collector looks for what is in use."""
        paths = value.type.pointers
        if first is None:
            first, self.roots = self.roots, self.roots + len(paths)
        for place, path in enumerate(paths, first):
            self.do(f"{ROOT} {self.part(value, *path)}, ptr {self.offset('%roots', 4 * place)}")
        return value

    def _slot(self, name: str, kind: Type) -> tuple[str, int]:
        key = name, f"{kind.llvm} {len(kind.pointers)}"
        if key not in self._slots:
            self._slots[key] = self.slot("i8" if kind.llvm == "i1" else kind.llvm), self.roots
            self.roots += len(kind.pointers)
        return self._slots[key]

    def set(self, name: str, value: Value) -> None:
        slot, root = self._slot(name, value.type)
        self.store(self.keep(value, root), slot)
        self.variables[name] = Binding(value.type, value.const)

    def get(self, name: str) -> Value:
        if name not in self.variables:
            self.unbound.add(name)
            self.fail(f"'{name.partition('.')[0]}' has no value yet")
        kind, const, clash, _ = self.variables[name]
        if clash:
            self.clashing.add(name)
            raise mismatch(kind, clash)
        return Value(kind, self.load(kind, self._slot(name, kind)[0]).ref, const)

    def note_set(self, name: str) -> None:
        """LLVM drops this flag unless the variable is read where it may have no value."""
        self.store(number(True, BOOL), self._slot(f"{name} is set", BOOL)[0])

    def require_set(self, name: str) -> None:
        if name in self.variables and self.variables[name].unsure:
            flag = self.load(BOOL, self._slot(f"{name} is set", BOOL)[0])
            self.require(flag.ref, f"'{name.partition('.')[0]}' has no value yet")
            self.variables[name] = self.variables[name]._replace(unsure=False)

    def leave(self, value: Value = NOTHING) -> list[Edge]:
        """Put the present path aside, if there is one."""
        block, self.block = self.block, None
        return [Edge(block, dict(self.variables), value)] if block else []

    def enter(self, edge: Edge) -> None:
        self.block, self.variables = edge.block, dict(edge.variables)

    def split(self, condition: Value) -> tuple[list[Edge], list[Edge]]:
        """The paths on which a flag is true, and false. One is missing if the flag is a constant."""
        if condition.is_const:
            return (self.leave(), []) if condition.const else ([], self.leave())
        yes, no = self.fork(condition.ref)
        return [Edge(yes, dict(self.variables))], [Edge(no, dict(self.variables))]

    def follow(self, edges: list[Edge], action: Callable[[], Value | None]) -> list[Edge]:
        """Do something on these paths, and give the path that comes out of it."""
        with self.attempt():
            self.merge(edges)
            return self.leave(action() or NOTHING)
        return []

    def choose(self, condition: Value, yes: Callable[[], Any], no: Callable[[], Any]) -> Value:
        true, false = self.split(condition)
        return self.merge([*self.follow(true, yes), *self.follow(false, no)])

    def merge(self, edges: list[Edge]) -> Value:
        """Go on where these paths meet, with the value that the one taken has brought."""
        if not edges:
            raise Unreachable
        if len(edges) == 1:
            self.enter(edges[0])
            return edges[0].value
        kind = reduce(join, (edge.value.type for edge in edges), NEVER)
        variables, meeting, sources = reduce(joined, (edge.variables for edge in edges)), self.new_block(), []
        for name in set().union(*(variables.keys() - edge.variables.keys() for edge in edges)):
            variables[name] = variables[name]._replace(unsure=True)
        for edge in edges:
            with self.attempt():
                self.enter(edge)
                ref = self.convert(edge.value, kind).ref
                self.adapt(variables)
                sources.append(f"[{ref}, {self.block.label}]")  # type: ignore[union-attr]
                self.jump(meeting)
        self.block, self.variables = meeting if sources else None, variables
        return Value(kind, self.emit(f"phi {kind.llvm} {', '.join(sources)}"))

    def adapt(self, wanted: Variables) -> None:
        """Convert variables to the types that they have where this path leads."""
        for name, binding in wanted.items():
            now = self.variables.get(name)
            if now and not binding.clash and now.type != binding.type:
                self.set(name, self.convert(self.get(name), binding.type))


def joined(a: Variables, b: Variables) -> Variables:
    return a | {
        name: _join_bindings(a[name], binding) if name in a else binding for name, binding in b.items()
    }


def _join_bindings(a: Binding, b: Binding) -> Binding:
    if a is b or a.clash:
        return a
    if b.clash or not can_join(a.type, b.type):
        return b if b.clash else Binding(a.type, clash=b.type)
    same = a.type == b.type and repr(a.const) == repr(b.const)
    return Binding(join(a.type, b.type), a.const if same else UNKNOWN, unsure=a.unsure or b.unsure)
