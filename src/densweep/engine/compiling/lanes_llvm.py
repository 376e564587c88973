"""Teach Numba the `lanes` type, by mapping each operation to one LLVM vector instruction.

LLVM splits the vectors to fit whatever registers the processor has. Each lane is rounded as a
scalar would be, so results are the same on every processor.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from densweep.engine.compiling import lanes

_BITS = ir.IntType(lanes.WIDTH)
_FLAGS = ir.VectorType(ir.IntType(1), lanes.WIDTH)
_FLOATS = ir.VectorType(ir.DoubleType(), lanes.WIDTH)
_NARROW_FLOATS = ir.VectorType(ir.FloatType(), lanes.WIDTH)
_WORD = ir.IntType(64)
_WORDS = ir.VectorType(_WORD, lanes.WIDTH)


class _LanesType(types.Type):
    pass


LANES, NARROW, MASK = _LanesType("lanes"), _LanesType("narrow_lanes"), types.int64


@register_model(_LanesType)
def _model(manager: Any, kind: _LanesType) -> Any:
    return models.PrimitiveModel(manager, kind, _FLOATS if kind == LANES else _NARROW_FLOATS)


def _define(function: Any, result: Any, parameters: tuple, emit: Callable[..., Any]) -> None:
    """Make `function` call `emit(builder, *values)`. A number may stand in for lanes."""
    is_operator = function.__module__ in ("_operator", "builtins")

    def result_for(*given: Any) -> Any:
        return result if LANES in given or not is_operator else None

    typers: dict[int, Callable[..., Any]] = {
        0: lambda: result,
        1: lambda a: result_for(a),
        2: lambda a, b: result_for(a, b),
        3: lambda a, b, c: result_for(a, b, c),
        4: lambda a, b, c, d: result_for(a, b, c, d),
    }
    type_callable(function)(lambda context: typers[len(parameters)])

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        converted = [
            _convert(context, builder, *argument)
            for argument in zip(values, signature.args, parameters, strict=True)
        ]
        return emit(builder, *converted)

    # An operator keeps its usual meaning unless its left operand is lanes.
    pattern = [LANES if is_operator and at == 0 else types.Any for at in range(len(parameters))]
    lower_builtin(function, *pattern)(lower)


def _convert(context: Any, builder: Any, value: Any, given: Any, wanted: Any) -> Any:
    if wanted is types.Array:
        return context.make_array(given)(context, builder, value).data
    if wanted != LANES or given == LANES:
        return context.cast(builder, value, given, wanted)
    return _spread(builder, context.cast(builder, value, given, types.float64))


def _spread(builder: Any, number: Any) -> Any:
    empty = ir.VectorType(number.type, lanes.WIDTH)(ir.Undefined)
    first = builder.insert_element(empty, number, _WORD(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), lanes.WIDTH)(None))


def _call(builder: Any, name: str, *values: Any) -> Any:
    kind = ir.FunctionType(values[0].type, [value.type for value in values])
    suffix = f"v{lanes.WIDTH}{values[0].type.element.intrinsic_name}"
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.{suffix}")
    return builder.call(function, values)


def _address(builder: Any, data: Any, at: Any) -> Any:
    vector = ir.VectorType(data.type.pointee, lanes.WIDTH)
    return builder.bitcast(builder.gep(data, [at]), vector.as_pointer())


def _load(builder: Any, data: Any, at: Any) -> Any:
    values = builder.load(_address(builder, data, at), align=4)
    return (
        builder.uitofp(values, _FLOATS) if isinstance(values.type.element, ir.IntType) else values
    )


def _add_squared_difference(builder: Any, total: Any, values: Any, data: Any, at: Any) -> Any:
    difference = builder.fsub(values, _spread(builder, builder.load(builder.gep(data, [at]))))
    return _call(builder, "fmuladd", difference, difference, total)


def _store(builder: Any, data: Any, at: Any, values: Any) -> Any:
    builder.store(values, _address(builder, data, at), align=8)
    return values


def _where(builder: Any, mask: Any, chosen: Any, otherwise: Any) -> Any:
    return builder.select(builder.bitcast(builder.trunc(mask, _BITS), _FLAGS), chosen, otherwise)


def _shared_bits(builder: Any, left: Any, right: Any) -> Any:
    both = builder.and_(builder.bitcast(left, _WORDS), builder.bitcast(right, _WORDS))
    counts = builder.trunc(
        _call(builder, "ctpop", both), ir.VectorType(ir.IntType(32), lanes.WIDTH)
    )
    return builder.sitofp(counts, _FLOATS)


def _compare(sign: str) -> Callable[..., Any]:
    return lambda b, x, y: b.zext(b.bitcast(b.fcmp_ordered(sign, x, y), _BITS), _WORD)


def _keep_left_if(sign: str) -> Callable[..., Any]:
    return lambda b, x, y: b.select(b.fcmp_ordered(sign, x, y), x, y)


_ONE, _TWO, _PLACE = (LANES,), (LANES, LANES), (types.Array, types.int64)
for _definition in [
    (operator.add, LANES, _TWO, ir.IRBuilder.fadd),
    (operator.sub, LANES, _TWO, ir.IRBuilder.fsub),
    (operator.mul, LANES, _TWO, ir.IRBuilder.fmul),
    (operator.truediv, LANES, _TWO, ir.IRBuilder.fdiv),
    (operator.lt, MASK, _TWO, _compare("<")),
    (operator.le, MASK, _TWO, _compare("<=")),
    (operator.eq, MASK, _TWO, _compare("==")),
    (abs, LANES, _ONE, lambda b, x: _call(b, "fabs", x)),
    (lanes.full, LANES, _ONE, lambda b, x: x),
    (lanes.load, LANES, _PLACE, _load),
    (lanes.store, LANES, (*_PLACE, LANES), _store),
    (lanes.lane, types.float64, (LANES, types.int64), ir.IRBuilder.extract_element),
    (lanes.where, LANES, (MASK, LANES, LANES), _where),
    (lanes.larger, LANES, _TWO, _keep_left_if(">")),
    (lanes.smaller, LANES, _TWO, _keep_left_if("<")),
    (lanes.sqrt, LANES, _ONE, lambda b, x: _call(b, "sqrt", x)),
    (lanes.arcsin, LANES, _ONE, lambda b, x: _call(b, "asin", x)),
    (lanes.power, LANES, _TWO, lambda b, x, y: _call(b, "pow", x, y)),
    (lanes.shared_bits, LANES, _TWO, _shared_bits),
    (lanes.narrow_zeros, NARROW, (), lambda b: _NARROW_FLOATS(None)),
    (lanes.load_narrow, NARROW, _PLACE, _load),
    (lanes.add_squared_difference, NARROW, (NARROW, NARROW, *_PLACE), _add_squared_difference),
    (lanes.widen, LANES, (NARROW,), lambda b, x: b.fpext(x, _FLOATS)),
    (lanes.first_lane, MASK, (MASK,), lambda b, m: b.cttz(m, cgutils.true_bit)),
]:
    _define(*_definition)
