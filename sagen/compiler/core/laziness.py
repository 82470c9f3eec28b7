"""Which generator expressions may be worked out at once, and a generator function for each of the rest.

One that is used up on the spot, as by `sum`, is a plain loop, which is far cheaper than a coroutine. Any
other may be left unfinished, or see what changes between its items.
"""

from __future__ import annotations

import ast
import copy

from sagen.compiler.core.source import FunctionNode

_CONSUMERS = (
    "all", "any", "next", "sum", "fsum", "prod", "min", "max", "sorted", "list", "tuple", "set", "frozenset",
    "dict", "Counter", "deque", "join", "mean", "fmean", "median", "stdev", "pstdev",
)  # fmt: skip
_SOURCE = ".source"


def with_lazy_generators(function: FunctionNode) -> FunctionNode:
    if _lazy(function):
        function = copy.deepcopy(function)
        _Rewriter(function).visit(function)
    return function


def _lazy(function: FunctionNode) -> set[ast.GeneratorExp]:
    nodes = list(ast.walk(function))
    return {node for node in nodes if isinstance(node, ast.GeneratorExp)} - {*map(_used_up_by, nodes)}


def _used_up_by(node: ast.AST) -> ast.expr | None:
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name), [first, *_]) if name in _CONSUMERS:
            return first
        case ast.Starred(value) | ast.Assign([ast.Tuple() | ast.List()], value):
            return value
    return None


class _Rewriter(ast.NodeTransformer):
    def __init__(self, function: FunctionNode) -> None:
        self.lazy = _lazy(function)

    def visit_GeneratorExp(self, node: ast.GeneratorExp) -> ast.expr:
        """As in Python, only the first source is evaluated now, and is handed to the function."""
        self.generic_visit(node)
        if node not in self.lazy:
            return node
        first = node.generators[0]
        body: ast.stmt = ast.Expr(ast.Yield(node.elt))
        for clause in reversed(node.generators):
            for condition in reversed(clause.ifs):
                body = ast.If(condition, [body], [])
            source = ast.Name(_SOURCE, ast.Load()) if clause is first else clause.iter
            body = ast.For(clause.target, source, [body], [], None)
        shared = [inner.target.id for inner in ast.walk(body) if isinstance(inner, ast.NamedExpr)]
        parameters = ast.arguments([], [ast.arg(_SOURCE)], None, [], [], None, [])
        # `Definition` takes a lambda whose body is statements.
        function = ast.Lambda(parameters, [ast.Nonlocal(shared), body])  # type: ignore[arg-type]
        call = ast.Call(function, [first.iter], [])
        return ast.fix_missing_locations(ast.copy_location(call, node))
