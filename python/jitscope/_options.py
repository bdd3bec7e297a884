"""Options as one string: the pass's own, and the flags that this package acts on."""

from collections.abc import Iterable

from jitscope._errors import Error

# These change the generated code, as the pass's options do.
_CODE_FLAGS = ("allocations", "coverage", "internals")
_SESSION_FLAGS = ("dispatch", "log-compilations")

Globs = str | Iterable[str]


def join(min_size: int | None, include: Globs, exclude: Globs, **flags: bool) -> str:
    options = [] if min_size is None else [f"min-size={min_size}"]
    for name, globs in (("include", include), ("exclude", exclude)):
        options += [f"{name}={glob}" for glob in ([globs] if isinstance(globs, str) else globs)]
    for option in options:
        if ";" in option:
            raise Error(f"{option!r} cannot hold ';'; pass a list to give several globs")
    return ";".join(options + [name.replace("_", "-") for name, on in flags.items() if on])


def has(options: str | None, flag: str) -> bool:
    return flag in (options or "").split(";")


def uses_lines(options: str | None) -> bool:
    return has(options, "lines") or has(options, "coverage")


def _without(options: str, flags: Iterable[str]) -> str:
    return ";".join(option for option in options.split(";") if option not in flags)


def for_code(options: str) -> str:
    return _without(options, _SESSION_FLAGS)


def for_pass(options: str) -> str:
    return _without(options, _SESSION_FLAGS + _CODE_FLAGS)
