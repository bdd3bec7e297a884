"""Options as one string: the pass's own, and the flags that this package acts on."""

from collections.abc import Iterable

from jitscope._ffi.errors import Error

# These change the generated code, as the pass's options do.
_CODE_FLAGS = ("allocations", "coverage", "internals")
_SESSION_FLAGS = ("dispatch", "log-compilations", "python-functions", "timeline")
# These are session flags too, and take a number of MiB.
_SIZES = ("jax-trace-size", "timeline-size")

Globs = str | Iterable[str]


def join(min_size: int | None, include: Globs, exclude: Globs, **flags: int | None) -> str:
    options = [] if min_size is None else [f"min-size={min_size}"]
    for name, globs in (("include", include), ("exclude", exclude)):
        options += [f"{name}={glob}" for glob in ([globs] if isinstance(globs, str) else globs)]
    for option in options:
        if ";" in option:
            raise Error(f"{option!r} cannot hold ';'; pass a list to give several globs")
    for keyword, value in flags.items():
        name = keyword.replace("_", "-")
        if name in _SIZES and value is not None:
            if type(value) is not int or not 0 < value < 10**9:
                raise Error(f"{keyword} needs a whole number of MiB, not {value!r}")
            options.append(f"{name}={value}")
        elif value:
            options.append(name)
    return ";".join(options)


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


def _without(options: str, flags: Iterable[str]) -> str:
    dropped = (*flags, *_SIZES)
    return ";".join(each for each in options.split(";") if each.partition("=")[0] not in dropped)


def for_code(options: str) -> str:
    return _without(options, _SESSION_FLAGS)


def for_pass(options: str) -> str:
    return _without(options, _SESSION_FLAGS + _CODE_FLAGS)
