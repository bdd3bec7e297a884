"""Why a function had to be compiled again. JAX's own explanation misses some changes."""

from collections import defaultdict, deque
from collections.abc import Iterable

from jitscope._ffi.messages import message
from jitscope._hosts.jax.requests import Request

_SHOWN = 4

_earlier: defaultdict[tuple[str, str, int], deque[Request]] = defaultdict(lambda: deque(maxlen=64))


def explain(new: Request) -> tuple[str, str]:
    """Say what asked for it, and how it differs from the nearest earlier one. Remember it."""
    if new.is_anonymous:
        return "", ""
    earlier = _earlier[new.name, new.file, new.line]
    changes = min((_compare(old, new) for old in reversed(earlier)), key=len, default=None)
    if changes and len(changes) > _SHOWN:
        changes[_SHOWN:] = [message("more_changes", len(changes) - _SHOWN)]
    is_redefined = new.identity is not None and all(old.identity != new.identity for old in earlier)
    is_known = any(_is_same_or_copy(old, new) for old in earlier)
    body = new.body or _find_fresh_function(earlier, new)
    earlier.append(new)
    if changes is None or not is_known:
        return message("first_call"), "".join(changes or ())
    if changes:
        return message("new_signature"), "".join(changes)
    again = message("defined_again")
    if body:
        name, file, line = body
        return again + message("body_at", name, file, line), again
    return (again, again) if is_redefined else ("", message("same_arguments"))


def _is_same_or_copy(old: Request, new: Request) -> bool:
    can_differ = old.recipe and new.recipe and old.identity != new.identity
    return old.body == new.body and not (can_differ and old.recipe != new.recipe)


def _find_fresh_function(earlier: Iterable[Request], new: Request) -> tuple[str, str, int] | None:
    """Look for a static argument that is a new copy of a function that was one before."""
    seen = {each.function for old in earlier for each in old.statics or () if each.function}
    positions = {position for _, position in seen}
    fresh = (each.function for each in new.statics or () if each.function not in seen)
    return next((found[1] for found in fresh if found and found[1] in positions), None)


def _compare(old: Request, new: Request) -> list[str]:
    before, after = (
        {argument.name: argument.aspects for argument in (*each.arrays, *(each.statics or ()))}
        for each in (old, new)
    )
    changes = [message("argument_removed", name) for name in before if name not in after]
    for name, aspects in after.items():
        if name not in before:
            changes.append(message("argument_added", name))
            continue
        changes += [
            message("aspect_changed", name, aspect, before[name].get(aspect, "none"), value)
            for aspect, value in aspects.items()
            if before[name].get(aspect) != value
        ]
    return changes
