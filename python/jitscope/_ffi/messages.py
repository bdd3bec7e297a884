"""Warnings and reasons, as codes with arguments. schema/Messages.def has their words."""

from jitscope._ffi.declarations import find, take_text
from jitscope._ffi.function import encode

_PHRASE_MARK, _ARGUMENT_MARK = "\x1e", "\x1f"
_ESCAPES = str.maketrans({_PHRASE_MARK: "\\x1e", _ARGUMENT_MARK: "\\x1f"})


def message(code: str, *arguments: object) -> str:
    """Pack it as schema/Message.h says. Add two such strings to make one message of them."""
    return _ARGUMENT_MARK.join(
        [_PHRASE_MARK + code, *(str(each).translate(_ESCAPES) for each in arguments)]
    )


def put_in_words(packed: str) -> str:
    if not (words := find("__jitscope_put_in_words")(encode(packed))):
        raise MemoryError
    return take_text(words).decode()
