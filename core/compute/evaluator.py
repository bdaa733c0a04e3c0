"""Walks an expression's syntax tree. Nothing in it is ever run as Python."""

import ast
import inspect
import operator
import re
import warnings
from collections.abc import Callable
from itertools import pairwise
from typing import Any

from core.compute import values
from core.compute.functions import Functions
from core.compute.operands import each_pair, equal, number, truth
from core.compute.values import Stated, Truth, negated
from core.errors import FailedCall

LONGEST = 1000
MOST_CALLS = 32
EXAMPLE = "cell('ResNet-50', 'accuracy') > cell('VGG-16', 'accuracy')"
FUNCTIONS = [name for name in vars(Functions) if not name.startswith("_")]
_TOKEN = re.compile(
    r"""(?P<name>'[^']*'|"[^"]*")|(?<![\w.])(?P<digits>(?:\d{1,20}(?:\.\d{1,20})?|\.\d{1,20})(?:[eE][-+]?\d\d?)?)"""
    r"(?P<suffix>%|[KkMBT]\b)?"
)
_ARITHMETIC = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv}
_COMPARISONS: dict[type, Callable[[Any, Any], Truth]] = {
    ast.Eq: equal,
    ast.NotEq: lambda first, second: negated(equal(first, second)),
    ast.Gt: lambda first, second: values.greater(number(first), number(second)),
    ast.Lt: lambda first, second: values.greater(number(second), number(first)),
    ast.GtE: lambda first, second: negated(values.greater(number(second), number(first))),
    ast.LtE: lambda first, second: negated(values.greater(number(first), number(second))),
}


class Expression:
    def __init__(self, text: str) -> None:
        if len(text) > LONGEST:
            raise FailedCall(f"The expression has {len(text):,} characters; the limit is {LONGEST:,}.")
        # Python's own numbers would lose their written precision, and have no % or M.
        self._literals: dict[str, str | Stated] = {}
        try:
            with warnings.catch_warnings(action="ignore"):
                self._tree = ast.parse(" ".join(_TOKEN.sub(self._set_aside, text).split()), mode="eval").body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            raise FailedCall(f"The expression is not well formed. Write it like {EXAMPLE}") from None
        if len(self.functions) > MOST_CALLS:
            raise FailedCall(f"An expression may call at most {MOST_CALLS} functions.")

    @property
    def names(self) -> list[str]:
        orders = {ast.unparse(node.value) for node in ast.walk(self._tree) if isinstance(node, ast.keyword)}
        return [each for key, each in self._literals.items() if isinstance(each, str) and each and key not in orders]

    @property
    def functions(self) -> list[str]:
        return [ast.unparse(node.func) for node in ast.walk(self._tree) if isinstance(node, ast.Call)]

    @property
    def numbers(self) -> list[Stated]:
        return [each for each in self._literals.values() if isinstance(each, Stated)]

    @property
    def has_inequality(self) -> bool:
        return any(isinstance(node, ast.Lt | ast.LtE | ast.Gt | ast.GtE) for node in ast.walk(self._tree))

    def names_given_to(self, function: str, count: int) -> list[list[str]]:
        """The first `count` arguments of each call that opens with so many names."""
        calls = (node for node in ast.walk(self._tree) if isinstance(node, ast.Call))
        given = (call.args[:count] for call in calls if ast.unparse(call.func) == function)
        literals = ([self._literals.get(ast.unparse(each)) for each in arguments] for arguments in given)
        names = ([each for each in own if isinstance(each, str)] for own in literals)
        return [own for own in names if len(own) == count]

    def value(self, functions: Functions) -> Any:
        try:
            return self._value(self._tree, functions)
        except RecursionError:
            raise FailedCall("The expression is nested too deeply.") from None

    def _set_aside(self, token: re.Match[str]) -> str:
        key = f"_{len(self._literals)}"
        suffix = (token["suffix"] or "").upper()
        self._literals[key] = token["name"][1:-1] if token["name"] else Stated.written(token["digits"], suffix)
        return f" {key} "

    def _value(self, node: ast.expr, functions: Functions) -> Any:
        def inner(child: ast.expr) -> Any:
            return self._value(child, functions)

        match node:
            case ast.Name(key) if key in self._literals:
                return self._literals[key]
            case ast.List(items) | ast.Tuple(items):
                return list(map(inner, items))
            case ast.UnaryOp(ast.Not(), operand):
                return negated(truth(inner(operand)))
            case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
                return values.scaled(number(inner(operand)), -1 if isinstance(sign, ast.USub) else 1)
            case ast.BoolOp(joint, parts):
                return (values.every if isinstance(joint, ast.And) else values.some)([truth(inner(p)) for p in parts])
            case ast.BinOp(left, sign, right) if type(sign) in _ARITHMETIC:
                operation = _ARITHMETIC[type(sign)]
                return each_pair(
                    lambda *pair: values.combined(operation, *map(number, pair)), inner(left), inner(right)
                )
            case ast.Compare(left, signs, rest) if all(type(sign) in _COMPARISONS for sign in signs):
                pairs = pairwise(map(inner, [left, *rest]))
                result, *further = (
                    each_pair(_COMPARISONS[type(sign)], *pair) for sign, pair in zip(signs, pairs, strict=True)
                )
                for link in further:
                    result = each_pair(lambda *both: values.every(list(both)), result, link)
                return result
            case ast.Call(ast.Name(name), given, keywords) if name in FUNCTIONS:
                function = getattr(functions, name)
                arguments, options = list(map(inner, given)), {str(each.arg): inner(each.value) for each in keywords}
                try:
                    inspect.signature(function).bind(*arguments, **options)
                except TypeError as error:
                    raise FailedCall(f"{name}(): {error}.") from None
                return function(*arguments, **options)
        raise FailedCall(
            f"An expression holds names in quotes, numbers, + - * /, comparisons, and, or, not, and these functions: "
            f"{', '.join(FUNCTIONS)}."
        )
