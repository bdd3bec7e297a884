"""Options as one string, such as "min-size=0;exclude=a*;lines"."""

from typing import Any

from jitscope._ffi.errors import Error
from jitscope._ffi.options import (
    FLAG,
    GLOBS,
    OFF_FLAG,
    PASS,
    PYTHON_CODE,
    SIZE,
    Option,
    list_options,
)


def join(keywords: dict[str, Any]) -> str:
    """They come out in the table's order, so the same options always name the same cache."""
    if unknown := keywords.keys() - {option.keyword for option in list_options()}:
        raise TypeError(f"got an unexpected keyword argument {min(unknown)!r}")
    parts = [part for each in list_options() for part in _spell(each, keywords.get(each.keyword))]
    for part in parts:
        if ";" in part:
            raise Error(f"{part!r} cannot hold ';'; pass a list to give several globs")
    return ";".join(parts)


def _spell(option: Option, value: Any) -> list[str]:
    if value is None:
        return []
    if option.takes == FLAG:
        return [option.name] if value else []
    if option.takes == OFF_FLAG:
        return [] if value else [option.name]
    if option.takes == SIZE and (type(value) is not int or not 0 < value < 10**9):
        raise Error(f"{option.keyword} needs a whole number of MiB, not {value!r}")
    values = value if option.takes == GLOBS and not isinstance(value, str) else [value]
    return [f"{option.name}={each}" for each in values]


def get_bytes(options: str, name: str) -> int:
    """Return 0 if that size is not given."""
    given = dict(option.partition("=")[::2] for option in options.split(";"))
    return int(given.get(name, 0)) << 20


def uses_timeline(options: str) -> bool:
    is_sized = get_bytes(options, "timeline-size") > 0
    return is_sized or has(options, "timeline") or has(options, "python-functions")


def has(options: str | None, flag: str) -> bool:
    return flag in (options or "").split(";")


def uses_lines(options: str | None) -> bool:
    return has(options, "lines") or has(options, "coverage")


def _keep(options: str, *purposes: int) -> str:
    kept = {option.name for option in list_options() if option.is_for in purposes}
    return ";".join(each for each in options.split(";") if each.partition("=")[0] in kept)


def for_code(options: str) -> str:
    """Return those that change the generated code."""
    kept = _keep(options, PASS, PYTHON_CODE).split(";")
    for option in ("explain", "perf"):
        if option in kept and "lines" not in kept:
            kept.insert(kept.index(option), "lines")
    return ";".join(kept)


def for_build(options: str) -> str:
    """Return those that make code unfit for a profile without them.

    All code has line tables, so that a second look at a program need not compile it again.
    """
    return ";".join(each for each in options.split(";") if each not in ("lines", "explain", "perf"))


def for_pass(options: str) -> str:
    return _keep(options, PASS)
