"""Types and code for the two ends of a region. Outside a profile they compile to nothing."""

import inspect
from typing import Any

import numpy
from numba.core import errors, types
from numba.core.typing import signature
from numba.extending import lower_builtin, models, register_model

from jitscope._ffi.function import encode
from jitscope._ffi.messages import message
from jitscope._hosts.numba import targets
from jitscope._hosts.numba.regions import slots
from jitscope._run import active
from jitscope._run.regions import region


class EdgeType(types.Callable, types.Dummy):  # type: ignore[misc]
    """Calling the one that opens a region returns the one that closes it."""

    def __init__(self, number: int, opens: bool) -> None:
        self.number, self.opens = number, opens
        super().__init__(f"jitscope.region({'begin' if opens else 'end'} {number})")

    def get_call_type(self, context: Any, args: Any, kws: Any) -> Any:
        if not self.opens:
            return signature(types.none, *args, recvr=self)
        parameters = inspect.signature(region)
        try:
            given = parameters.bind(*args, **dict(kws)).arguments
        except TypeError as error:
            raise errors.TypingError(f"jitscope.region: {error}") from None
        name, label = given["name"], given.get("label", types.Omitted(None))
        if types.unliteral(name) != types.unicode_type:
            raise errors.TypingError(f"a region's name must be a str, not {name}")
        if not isinstance(types.unliteral(label), (types.UnicodeType, types.Integer, *_NO_LABEL)):
            raise errors.TypingError(f"a region's label must be a str or an int here, not {label}")
        closer = EdgeType(self.number, opens=False)
        return signature(closer, name, label, recvr=self).replace(pysig=parameters)

    def get_call_signatures(self) -> tuple[tuple[()], bool]:
        return (), True

    def get_impl_key(self, sig: Any) -> type:
        return Edge


_NO_LABEL = (types.NoneType, types.Omitted)
register_model(EdgeType)(models.OpaqueModel)


class Edge:
    def __init__(self, number: int, opens: bool) -> None:
        self._numba_type_ = EdgeType(number, opens)

    def __call__(self, *args: object, **kwargs: object) -> "Edge":
        active.warn(message("region_in_object_mode"))
        return self


def _lower(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    edge = sig.args[0]
    if active.options is not None and targets.is_cpu_library(context.active_code_library):
        if edge.opens:
            _open(context, builder, sig, args)
        else:
            slots.close(builder, edge.number)
    return context.get_dummy_value()


lower_builtin(Edge, EdgeType, types.VarArg(types.Any))(_lower)

_BYTES = types.Array(types.uint8, 1, "C")


def _open(context: Any, builder: Any, sig: Any, args: Any) -> None:
    pointers, arrays = [], []
    for kind, value in zip(sig.args[1:], args[1:], strict=True):
        if isinstance(kind, (types.Literal, *_NO_LABEL)):
            text = encode(str(getattr(kind, "literal_value", "")))
            pointers.append(context.insert_const_bytes(builder.module, text + b"\0"))
        else:
            arrays.append(context.compile_internal(builder, _to_c, _BYTES(kind), [value]))
            pointers.append(context.make_array(_BYTES)(context, builder, arrays[-1]).data)
    slots.open(builder, sig.args[0].number, pointers)
    for array in arrays:
        context.nrt.decref(builder, _BYTES, array)


def _to_c(value: Any) -> Any:
    """Return its text as UTF-8 with a final null. Numba compiles this."""
    text = str(value)
    encoded = numpy.zeros(4 * len(text) + 1, numpy.uint8)
    size = 0
    for character in text:
        code = ord(character)
        more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000)
        encoded[size] = (0, 0xC0, 0xE0, 0xF0)[more] | code >> 6 * more
        for i in range(more):
            encoded[size + more - i] = 0x80 | (code >> 6 * i) & 0x3F
        size += more + 1
    return encoded
