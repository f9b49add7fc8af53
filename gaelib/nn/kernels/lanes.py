"""A run of numbers that stays in the processor's vector registers, as a Numba type.

Left to itself the compiler keeps a running sum of rows in memory, at half the speed or less.
Arithmetic is float32. An array of uint16 holds bfloat16, and one of uint8 a mask.
"""

import operator
from collections.abc import Callable
from typing import Any

import torch
from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function, voidptr_t
from numba.extending import intrinsic, models, overload, register_model

_REGISTER = {"AVX512": 16, "AVX2": 8}.get(torch.backends.cpu.get_cpu_capability(), 4)
# One run of WIDE, or RUNS of NARROW, leave registers to spare. AVX2 has half as many as the others.
WIDE, NARROW, RUNS = 8 * _REGISTER, 2 * _REGISTER, 6 if _REGISTER == 8 else 8
LINE = 16  # float32 values in a cache line

_FLOAT, _INT = ir.FloatType(), ir.IntType(32)
_ANY_ORDER = ["contract", "reassoc"]


class Lanes(types.Type):
    def __init__(self, count: int) -> None:
        super().__init__(f"Lanes{count}")
        self.count = count


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        super().__init__(manager, lanes, ir.VectorType(_FLOAT, lanes.count))


def _repeated(builder: Any, value: Any, count: int) -> Any:
    blank = ir.VectorType(value.type, count)(None)
    first = builder.insert_element(blank, value, _INT(0))
    return builder.shuffle_vector(first, blank, ir.VectorType(_INT, count)(None))


def _call(builder: Any, name: str, result: Any, *args: Any, **options: Any) -> Any:
    kind = ir.FunctionType(result, [arg.type for arg in args])
    return builder.call(get_or_insert_function(builder.module, kind, name), args, **options)


def _address(context: Any, builder: Any, signature: Any, args: Any) -> tuple[Any, Any]:
    """Where `array[row, column]` is, and how many values its row has from there on."""
    if signature.args[0].layout != "C":
        raise TypeError("Lanes need a contiguous array.")
    array = context.make_array(signature.args[0])(context, builder, args[0])
    width, row, column = builder.extract_value(array.shape, 1), args[1], args[2]
    offset = builder.add(builder.mul(row, width), column)
    return builder.gep(array.data, [offset]), builder.sub(width, column)


def _place(context: Any, builder: Any, signature: Any, args: Any) -> tuple[Any, Any, Any, str]:
    """The lanes' address, whether they all fit the row, which do, and LLVM's name for them."""
    (address, left), count = _address(context, builder, signature, args), signature.args[3].count
    whole = builder.icmp_signed(">=", left, left.type(count))
    left = builder.trunc(left, _INT)
    numbers = ir.VectorType(_INT, count)(list(range(count)))
    inside = builder.icmp_signed("<", numbers, _repeated(builder, left, count))
    vector = ir.VectorType(context.get_data_type(signature.args[0].dtype), count)
    suffix = f"v{count}{vector.element.intrinsic_name}.p0"
    return builder.bitcast(address, vector.as_pointer()), whole, inside, suffix


@intrinsic(prefer_literal=True)
def zeros(_: Any, count: Any) -> Any:
    lanes = Lanes(count.literal_value)
    return lanes(count), lambda *_: ir.VectorType(_FLOAT, lanes.count)(None)


@intrinsic
def load(_: Any, array: Any, row: Any, column: Any, like: Any) -> Any:
    """`array[row, column:]` in as many lanes as `like` has, with zeros past the row's end."""

    def write(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address, whole, inside, suffix = _place(context, builder, signature, args)
        stored, branches = address.type.pointee, []
        with builder.if_else(whole, likely=True) as (then, otherwise):
            with then:
                branches.append((builder.load(address, align=1), builder.block))
            with otherwise:
                operands = address, _INT(1), inside, stored(None)
                part = _call(builder, f"llvm.masked.load.{suffix}", stored, *operands)
                branches.append((part, builder.block))
        value = builder.phi(stored)
        for branch in branches:
            value.add_incoming(*branch)
        if array.dtype == types.float32:
            return value
        if array.dtype == types.uint8:
            return builder.uitofp(value, args[3].type)
        bits = ir.VectorType(_INT, like.count)
        return builder.bitcast(builder.shl(builder.zext(value, bits), bits(16)), args[3].type)

    return like(array, types.intp, types.intp, like), write


@intrinsic
def store(_: Any, array: Any, row: Any, column: Any, lanes: Any) -> Any:
    """Writes to `array[row, column:]`, but not past the row's end."""

    def write(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address, whole, inside, suffix = _place(context, builder, signature, args)
        value = args[3]
        if array.dtype != types.float32:  # to the nearest bfloat16, and ties to even
            bits = ir.VectorType(_INT, lanes.count)
            value = builder.bitcast(value, bits)
            odd = builder.and_(builder.lshr(value, bits(16)), bits(1))
            value = builder.add(builder.add(value, odd), bits(0x7FFF))
            value = builder.trunc(builder.lshr(value, bits(16)), address.type.pointee)
        with builder.if_else(whole, likely=True) as (then, otherwise):
            with then:
                builder.store(value, address, align=1)
            with otherwise:
                operands = value, address, _INT(1), inside
                _call(builder, f"llvm.masked.store.{suffix}", ir.VoidType(), *operands)

    return types.none(array, types.intp, types.intp, lanes), write


@intrinsic
def prefetch(_: Any, array: Any, row: Any, column: Any) -> Any:
    """Asks for the cache line of `array[row, column]`, and does not wait for it."""

    def write(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = builder.bitcast(_address(context, builder, signature, args)[0], voidptr_t)
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), address, _INT(0), _INT(2), _INT(1))

    return types.none(array, types.intp, types.intp), write


@intrinsic
def total(_: Any, lanes: Any) -> Any:
    def write(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        name = f"llvm.vector.reduce.fadd.v{lanes.count}f32"
        return _call(builder, name, _FLOAT, _FLOAT(0), *args, fastmath=_ANY_ORDER)

    return types.float32(lanes), write


def _lanewise(formula: Callable[..., Any], *operands: Any) -> Any:
    """`formula(builder, *vectors)` as an intrinsic. A plain number stands for every lane."""
    lanes = next(each for each in operands if isinstance(each, Lanes))

    def write(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        spread = (_repeated(builder, a, lanes.count) if a.type == _FLOAT else a for a in args)
        return formula(builder, *spread)

    return lanes(*(each if each == lanes else types.float32 for each in operands)), write


@intrinsic
def by_sign(_: Any, x: Any, positive: Any, rest: Any) -> Any:
    """`where(x <= 0, rest, positive)`."""

    def formula(builder: Any, x: Any, positive: Any, rest: Any) -> Any:
        return builder.select(builder.fcmp_ordered("<=", x, x.type(None)), rest, positive)

    return _lanewise(formula, x, positive, rest)


def _define(instruction: str, *operators: Any) -> None:
    @intrinsic
    def apply(_: Any, left: Any, right: Any) -> Any:
        return _lanewise(
            lambda builder, *pair: getattr(builder, instruction)(*pair, flags=["contract"]),
            left,
            right,
        )

    def for_lanes(left, right):  # type: ignore[no-untyped-def]  # noqa: ANN001, ANN202
        if isinstance(left, Lanes) or isinstance(right, Lanes):
            return lambda left, right: apply(left, right)

    for each in operators:
        overload(each)(for_lanes)


_define("fadd", operator.add, operator.iadd)
_define("fmul", operator.mul)
