"""A Python function's syntax tree, and which names are its own."""

from __future__ import annotations

import ast
import copy
import linecache
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from types import FunctionType
from typing import Any, Literal

from sagen.compiler.core.types import Refusal

# An author's code follows Python and NumPy. Kernels follow Numba, which widens small integers and lets large
# ones wrap round. The compiler's own library checks no index and has no negative ones but literals.
Dialect = Literal["python", "kernel", "library"]
FunctionNode = ast.FunctionDef | ast.Lambda
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


@dataclass(eq=False)
class Definition:
    node: FunctionNode
    function: FunctionType  # the real function that it is, or lies inside
    dialect: Dialect
    checked: bool = True  # whether its indices are
    parent: Definition | None = None
    attributes: str = ""  # for LLVM, such as `noinline`
    makes_frames: bool = False  # it is the simulation, so what it yields is published
    # For each control that acts on the run as it goes, what writes "has it changed?" and "its value".
    follows: dict[str, tuple[Any, Any]] = field(default_factory=dict)
    _nested: dict[ast.AST, Definition] = field(default_factory=dict)

    @property
    def file(self) -> str:
        return self.function.__code__.co_filename

    @cached_property
    def is_authors(self) -> bool:
        return not self.function.__globals__.get("__name__", "").startswith(("sagen.", "numba."))

    @property
    def name(self) -> str:
        return getattr(self.node, "name", "lambda")

    @cached_property
    def statements(self) -> list[ast.stmt]:
        body = self.node.body
        return body if isinstance(body, list) else [ast.copy_location(ast.Return(body), body)]

    @cached_property
    def parameters(self) -> list[ast.arg]:
        found = self.node.args
        return [
            *found.posonlyargs,
            *found.args,
            *found.kwonlyargs,
            *filter(None, [found.vararg, found.kwarg]),
        ]

    @cached_property
    def defaults(self) -> dict[str, ast.expr]:
        found = self.node.args
        positional = zip([*found.posonlyargs, *found.args][::-1], found.defaults[::-1], strict=False)
        pairs = [*positional, *zip(found.kwonlyargs, found.kw_defaults, strict=True)]
        return {parameter.arg: default for parameter, default in pairs if default}

    @cached_property
    def held_defaults(self) -> list[str]:
        """The parameters of a nested function whose defaults may be something else by the time of a call."""
        changing, outer = set(self.rebound_globals if self.parent else ()), self.parent
        while outer:
            changing, outer = changing | outer.locals, outer.parent

        def may_change(node: ast.expr) -> bool:
            return node.id in changing if isinstance(node, ast.Name) else not isinstance(node, ast.Constant)

        is_nested = self.parent and self.dialect == "python"
        return [name for name, default in self.defaults.items() if is_nested and may_change(default)]

    @cached_property
    def has_functions(self) -> bool:
        return any(isinstance(node, FunctionNode) for node in self._nodes)

    @cached_property
    def _nodes(self) -> list[ast.AST]:
        return list(own_nodes(self.statements))

    @cached_property
    def locals(self) -> set[str]:
        declared = (node.names for node in self._nodes if isinstance(node, ast.Global | ast.Nonlocal))
        return ({item.arg for item in self.parameters} | assigned(self.statements)).difference(*declared)

    @cached_property
    def is_generator(self) -> bool:
        return any(isinstance(node, ast.Yield | ast.YieldFrom) for node in self._nodes)

    @cached_property
    def free(self) -> set[str]:
        """The names that it, or a function inside it, takes from outside."""
        used = {node.id for node in self._nodes if isinstance(node, ast.Name)}
        outer = {node.id for node in own_nodes(self.defaults.values()) if isinstance(node, ast.Name)}
        return ((used | self._wanted_inside) - self.locals) | outer

    @cached_property
    def _wanted_inside(self) -> set[str]:
        return set().union(*(self.nested(n).free for n in self._nodes if isinstance(n, FunctionNode)))

    @cached_property
    def captured(self) -> set[str]:
        """Its variables that functions inside it use. They are kept on the heap."""
        return self.locals & self._wanted_inside

    def nested(self, node: FunctionNode) -> Definition:
        if node not in self._nested:
            self._nested[node] = Definition(node, self.function, self.dialect, self.checked, self)
        return self._nested[node]

    @property
    def rebound_globals(self) -> frozenset[str]:
        """The names that some function in its file declares `global`."""
        return _file(self.function).rebound


def own_nodes(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """These nodes and all in them, but for the insides of functions."""
    waiting = list(nodes)
    while waiting:
        yield (node := waiting.pop())
        if not isinstance(node, FunctionNode):
            waiting += ast.iter_child_nodes(node)


def assigned(nodes: Iterable[ast.AST]) -> set[str]:
    names = set()
    for node in own_nodes(nodes):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            names.add(node.id)
        elif isinstance(node, ast.FunctionDef | ast.MatchAs) and node.name:
            names.add(node.name)
        elif isinstance(node, ast.alias):
            names.add(node.asname or node.name.partition(".")[0])
    return names


class _File:
    def __init__(self, text: str) -> None:
        self.functions: dict[int, list[FunctionNode]] = {}
        self.rebound: frozenset[str] = frozenset()
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, FunctionNode):
                first = min(item.lineno for item in (node, *getattr(node, "decorator_list", ())))
                self.functions.setdefault(first, []).append(node)
            elif isinstance(node, ast.Global):
                self.rebound |= set(node.names)


_parsed = lru_cache(maxsize=128)(_File)


def _file(function: FunctionType) -> _File:
    return _parsed("".join(linecache.getlines(function.__code__.co_filename, function.__globals__)))


def syntax_of(function: FunctionType) -> FunctionNode:
    code = function.__code__
    linecache.checkcache(code.co_filename)
    found = _file(function).functions.get(code.co_firstlineno, [])
    found = [node for node in found if getattr(node, "name", "<lambda>") == code.co_name]
    if len(found) > 1:  # lambdas on one line: the outermost whose body holds this one's instructions
        spots = [(line, column) for line, _, column, end in code.co_positions() if line and end]
        found = [node for node in found if all(_holds(node, spot) for spot in spots)][-1:]
    if not found:
        raise Refusal(f"the source of `{function.__name__}` cannot be found", "Define it in a file.")
    return _with_own_loop_names(found[0])


def never_ends(function: FunctionType) -> bool:
    """Whether it comes to a `while True`, or a loop over `itertools.count`, with no way out."""
    try:
        *_, last = statements = Definition(syntax_of(function), function, "python").statements
    except (Refusal, AttributeError):
        return False
    counts = isinstance(last, ast.For) and ast.unparse(last.iter).partition("(")[0] in (
        "itertools.count",
        "count",
    )
    forever = isinstance(last, ast.While) and isinstance(last.test, ast.Constant) and last.test.value
    returns = any(isinstance(node, ast.Return) for node in own_nodes(statements))
    return bool(counts or forever) and not returns and not any(map(_breaks, last.body))  # type: ignore[attr-defined]


def _breaks(node: ast.AST) -> bool:
    inner = node.orelse if isinstance(node, ast.For | ast.While) else ast.iter_child_nodes(node)
    return isinstance(node, ast.Break) or any(map(_breaks, inner))


def _holds(node: Any, spot: tuple[Any, Any]) -> bool:
    body = node.body
    return bool((body.lineno, body.col_offset) <= spot <= (body.end_lineno, body.end_col_offset))


@lru_cache(maxsize=2048)
def _with_own_loop_names(node: FunctionNode) -> FunctionNode:
    """A comprehension's variables are its own. Renamed apart, they can be the function's."""
    if not any(isinstance(inner, _COMPREHENSIONS) for inner in ast.walk(node)):
        return node
    node = copy.deepcopy(node)
    comprehensions = [inner for inner in ast.walk(node) if isinstance(inner, _COMPREHENSIONS)]
    for number, comprehension in enumerate(reversed(comprehensions)):
        names = assigned(loop.target for loop in comprehension.generators)
        outside = set(ast.walk(comprehension.generators[0].iter))
        for inner in ast.walk(comprehension):
            key = "id" if isinstance(inner, ast.Name) else "arg"
            if (
                isinstance(inner, ast.Name | ast.arg)
                and inner not in outside
                and getattr(inner, key) in names
            ):
                setattr(inner, key, f"{getattr(inner, key)}.{number}")
    return node
