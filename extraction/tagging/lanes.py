"""Eight float32 values that compiled code handles as one.

A row of a lattice is too short for LLVM to vectorise a loop over it, so kernels pad their rows to a multiple of
LANES and use this type. LLVM lowers it to whatever vector instructions the processor has.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, models, overload, register_model

from extraction.kernels import Floats, helper

LANES = 8
Lanes = Any  # exists only inside compiled code

_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_INDEX = ir.IntType(32)


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)


_lanes = _LanesType()


def padded(width: int) -> int:
    return -(-width // LANES) * LANES


def pad(table: Any, rows: int, columns: int, fill: float) -> Floats:
    """The table as float32, grown to this shape."""
    grown = np.full((rows, columns), fill, np.float32)
    grown[: table.shape[0], : table.shape[1]] = table
    return grown


def _item_address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    table = context.make_array(signature.args[0])(context, builder, args[0])
    return cgutils.get_item_pointer(context, builder, signature.args[0], table, args[1:3])


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.bitcast(_item_address(context, builder, signature, args), _VECTOR.as_pointer())


def _shuffle(builder: Any, vector: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.Constant(ir.VectorType(_INDEX, LANES), order))


def _spread(builder: Any, number: Any) -> Any:
    return _shuffle(builder, builder.insert_element(_VECTOR(ir.Undefined), number, _INDEX(0)), [0] * LANES)


def _larger(builder: Any, left: Any, right: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", left, right), left, right)


@intrinsic
def load(typing: Any, table: Any, row: Any, column: Any) -> Any:
    """table[row, column : column + LANES]"""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args), align=4)

    return _lanes(table, types.intp, types.intp), generate


@intrinsic
def store(typing: Any, table: Any, row: Any, column: Any, values: Any) -> Any:
    """table[row, column : column + LANES] = values"""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[3], _address(context, builder, signature, args), align=4)

    return types.void(table, types.intp, types.intp, _lanes), generate


@intrinsic
def spread(typing: Any, number: Any) -> Any:
    """The same number in every lane."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _spread(builder, args[0])

    return _lanes(types.float32), generate


@intrinsic
def spread_item(typing: Any, table: Any, row: Any, column: Any) -> Any:
    """spread(table[row, column]), with no test for negative indices."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _spread(builder, builder.load(_item_address(context, builder, signature, args)))

    return _lanes(table, types.intp, types.intp), generate


@intrinsic
def first_equal(typing: Any, left: Any, right: Any) -> Any:
    """The first lane in which the two agree, or LANES."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered("==", *args), ir.IntType(LANES))
        return builder.cttz(bits, cgutils.false_bit)

    return types.uint8(_lanes, _lanes), generate


def _lanewise(combine: Callable[..., Any]) -> Any:
    @intrinsic
    def apply(typing: Any, left: Any, right: Any) -> Any:
        return _lanes(_lanes, _lanes), lambda context, builder, signature, args: combine(builder, *args)

    return apply


def _across(combine: Callable[..., Any]) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = args[0]
        for distance in (4, 2, 1):
            vector = combine(builder, vector, _shuffle(builder, vector, [lane ^ distance for lane in range(LANES)]))
        return builder.extract_element(vector, _INDEX(0))

    return intrinsic(lambda typing, values: (types.float32(_lanes), generate))


def _define_operator(symbol: Any, instruction: str) -> None:
    apply = _lanewise(lambda builder, left, right: getattr(builder, instruction)(left, right, flags=["contract"]))

    @overload(symbol, strict=False, jit_options={"forceinline": True})
    def choose(left: Any, right: Any) -> Any:
        return (lambda left, right: apply(left, right)) if left == right == _lanes else None


_define_operator(operator.add, "fadd")
_define_operator(operator.sub, "fsub")
_define_operator(operator.mul, "fmul")
_define_operator(operator.truediv, "fdiv")

larger = _lanewise(_larger)
largest = _across(_larger)
total = _across(lambda builder, left, right: builder.fadd(left, right))
# The left value, or 0 where the right one is -inf.
unless_forbidden = _lanewise(
    lambda builder, values, scores: builder.select(
        builder.fcmp_ordered(">", scores, _VECTOR([-np.inf] * LANES)), values, _VECTOR([0.0] * LANES)
    )
)


@helper
def exp(scores: Lanes) -> Lanes:
    """e to the power of scores <= 0, to five digits. Only -inf gives 0, so that no legal path underflows."""
    x = larger(scores, spread(-32.0)) * spread(1 / 32)
    result = spread(1 / 40320)
    for coefficient in (1 / 5040, 1 / 720, 1 / 120, 1 / 24, 1 / 6, 1 / 2, 1.0, 1.0):
        result = result * x + spread(coefficient)
    for _ in range(5):
        result = result * result
    return unless_forbidden(result, scores)
