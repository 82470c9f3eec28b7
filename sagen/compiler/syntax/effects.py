"""The words of `print` and of a caught error go unseen, but a call among them may change something."""

from __future__ import annotations

import ast
import builtins

from sagen.compiler.core.source import Definition
from sagen.compiler.core.translator import Translator

# All of one of these is evaluated, since it decides whether and how often its parts are.
_CONTROLLING = (ast.IfExp, ast.BoolOp, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_ONLY_READ = ("format", "join", "round", "tolist")


def keep_effects(t: Translator, call: ast.Call) -> None:
    """Evaluate only those parts of a call's arguments, so that the rest need not compile."""
    for argument in (*call.args, *call.keywords):
        _keep(t, argument)


def changes_more_than_self(method: Definition) -> bool:
    """Whether an `__init__` may do more than set its object's attributes and call those of its bases."""
    for node in ast.walk(method.node):
        match node:
            case ast.Attribute(ast.Name(name), ctx=ast.Store()) if name == method.parameters[0].arg:
                pass
            case ast.Call(ast.Attribute(attr="__init__")):
                pass
            case ast.Global() | ast.Nonlocal() | ast.AugAssign() | ast.Raise() | ast.Assert() | ast.Delete():
                return True
            case ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()):
                return True
            case _ if _has_effect(node):
                return True
    return False


def _keep(t: Translator, node: ast.AST) -> None:
    if _has_effect(node) or (isinstance(node, _CONTROLLING) and any(map(_has_effect, ast.walk(node)))):
        t.evaluate(node)
    elif not isinstance(node, ast.Lambda):
        for part in ast.iter_child_nodes(node):
            _keep(t, part)


def _has_effect(node: ast.AST) -> bool:
    match node:
        case ast.Call(ast.Name(name)):
            return name == "next" or not hasattr(builtins, name)
        case ast.Call(ast.Attribute(ast.Constant() | ast.JoinedStr())):
            return False
        case ast.Call(ast.Attribute(owner, name)):
            return name not in _ONLY_READ and getattr(owner, "id", "") not in ("np", "numpy", "math")
    return isinstance(node, ast.Call | ast.NamedExpr)
