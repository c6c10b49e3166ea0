"""A writer's own sums on facts. The units go through the arithmetic, so that the result is a fact too."""

import ast
from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal, DecimalException
from typing import NamedTuple

from research.core.errors import InputError
from research.core.money import in_major_unit
from research.facts.changes import derived
from research.facts.fact import Fact, Unit

LARGEST = Decimal(10) ** 18
_PLAIN = (None, Unit.RATIO, Unit.POINTS, Unit.TIMES)  # They scale an amount, and leave its unit as it is.
_QUOTIENTS = {(Unit.MONEY, Unit.SHARES): Unit.PRICE, (Unit.MONEY, Unit.PRICE): Unit.SHARES}


class _Amount(NamedTuple):
    value: Decimal
    unit: Unit | None = None  # None for a number in the expression.
    currency: str = ""


def calculated(expression: str, label: str, known: Mapping[str, Fact]) -> Fact:
    """`expression` has + - * /, brackets, numbers and the names of `known` facts, as in `F3 / F4 - 1`."""
    try:
        tree = ast.parse(expression.strip().upper(), mode="eval").body
        result = _value(tree, known)
    except (SyntaxError, ValueError):
        raise InputError("That is no sum. Write it like (F1 + F2) / F3, with 5% as 0.05.") from None
    except DecimalException:
        raise InputError("That divides by zero, or is too large.") from None
    names = sorted((node for node in ast.walk(tree) if isinstance(node, ast.Name)), key=lambda node: node.col_offset)
    if not names or result.unit is None:
        raise InputError("A sum must start from a fact, such as F1.")
    if abs(result.value) >= LARGEST:
        raise InputError("That is too large.")
    inputs = tuple(known[node.id] for node in names)
    for node, fact in zip(names, inputs, strict=True):
        node.id = f"{fact.subject.name}'s {fact.what} {fact.written()}"
    fact = derived(label, result.value, result.unit, inputs)
    return replace(fact, currency=result.currency, note=f"the writer's sum: {ast.unparse(tree)}")


def _value(node: ast.expr, known: Mapping[str, Fact]) -> _Amount:
    match node:
        case ast.Constant(value=int() | float() as number) if not isinstance(number, bool):
            return _Amount(Decimal(str(number)))
        case ast.Name(id=name) if name in known:
            value, currency = in_major_unit(known[name].value, known[name].currency)
            return _Amount(value, known[name].unit, currency)
        case ast.Name(id=name):
            raise InputError(f"{name[:20]} is no fact of this run. get_facts gives each a name, such as F1.")
        case ast.UnaryOp(op=ast.USub()):
            inner = _value(node.operand, known)
            return inner._replace(value=-inner.value)
        case ast.BinOp(op=ast.Add() | ast.Sub() | ast.Mult() | ast.Div()):
            return _combined(node.op, _value(node.left, known), _value(node.right, known))
    raise SyntaxError


def _combined(operator: ast.operator, left: _Amount, right: _Amount) -> _Amount:
    if left.currency and right.currency and left.currency != right.currency:
        raise InputError(f"That mixes {left.currency} with {right.currency}.")
    currency, units = left.currency or right.currency, (left.unit, right.unit)
    if isinstance(operator, ast.Add | ast.Sub):
        if None not in units and left.unit != right.unit and not set(units) <= set(_PLAIN):
            raise InputError(f"That adds {left.unit} to {right.unit}.")
        value = left.value + right.value if isinstance(operator, ast.Add) else left.value - right.value
        return _Amount(value, left.unit or right.unit, currency)
    if isinstance(operator, ast.Mult):
        amounts = [unit for unit in units if unit not in _PLAIN]
        if len(amounts) == 2 and set(amounts) != {Unit.PRICE, Unit.SHARES}:
            raise InputError(f"That multiplies {left.unit} by {right.unit}.")
        unit = Unit.MONEY if len(amounts) == 2 else next(iter(amounts), left.unit or right.unit)
        return _Amount(left.value * right.value, unit, currency)
    if left.unit and left.unit == right.unit:
        return _Amount(left.value / right.value, Unit.RATIO)
    unit = left.unit if right.unit in _PLAIN else _QUOTIENTS.get(units) if left.unit else Unit.RATIO  # type: ignore[arg-type]
    if unit is None and right.unit not in _PLAIN:
        raise InputError(f"That divides {left.unit} by {right.unit}.")
    return _Amount(left.value / right.value, unit or right.unit, currency if unit in (Unit.MONEY, Unit.PRICE) else "")
