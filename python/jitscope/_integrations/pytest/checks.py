"""Checks a profile against limits that do not depend on the machine's speed."""

import fnmatch
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from jitscope._api import Profile
from jitscope._integrations.pytest import blind_spots
from jitscope._run.hosts import Unseen

_SHOWN = 10
_EARLIER = "ufuncs and cfuncs compiled before the test"


class Verdict(NamedTuple):
    #: What went over its budget, or certainly cannot be checked.
    failures: list[str]
    #: Reasons why a budget that held may have missed something.
    doubts: list[str]


def find_mistake(budgets: dict[str, Any]) -> str:
    for kind, limits in budgets.items():
        if kind not in _CHECKS:
            return f"it takes {', '.join(_CHECKS)}, not {kind}"
        if kind == "calls" and not isinstance(limits, dict):
            return 'calls needs the functions\' names, as in {"solve": 100}'
        for glob, limit in _by_glob(limits).items():
            if not isinstance(glob, str) or type(limit) is not int or limit < 0:
                return f"{kind} needs a whole number, or a dictionary of them by name: {limits!r}"
    return ""


def check(profile: Profile, unseen: Unseen, budgets: dict[str, Any]) -> Verdict:
    failures: list[str] = []
    doubts = list(_doubt_the_profile(profile))
    for kind, limits in budgets.items():
        for glob, limit in _by_glob(limits).items():
            failures += _check_name(profile, unseen, kind, glob, limit)
            failures += _CHECKS[kind](profile, glob, limit)
            doubts += _doubt_name(profile, unseen, kind, glob)
    return Verdict(list(map(_escape, failures)), list(map(_escape, doubts)))


def _escape(line: str) -> str:
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in line)


def _by_glob(limits: Any) -> dict[Any, Any]:
    return limits if isinstance(limits, dict) else {"*": limits}


def _list_matches(names: Iterable[str], glob: str) -> str:
    found = sorted(fnmatch.filter(names, glob))
    rest = f" and {len(found) - _SHOWN} more" if len(found) > _SHOWN else ""
    return ", ".join(found[:_SHOWN]) + rest


def _check_name(
    profile: Profile, unseen: Unseen, kind: str, glob: str, limit: int
) -> Iterator[str]:
    """A budget for something that the profile cannot see would pass for ever."""
    # Every compilation during the test is seen, even that of a ufunc made before it.
    if kind == "compilations" or glob == "*":
        return
    if names := _list_matches(unseen.names, glob):
        yield f"{kind} of {glob} cannot be counted: {_EARLIER} are not seen: {names}"
    elif limit and not profile.rows(filter=glob):
        yield f"the budget of {kind} is for {glob!r}, and no such function ran"


def _doubt_the_profile(profile: Profile) -> Iterator[str]:
    """Any warning may mean that counts are too low, unless the unseen names cover it."""
    for warning in blind_spots.list_other_warnings(profile):
        yield f"the budgets were checked against a profile that may be incomplete: {warning}"


def _doubt_name(profile: Profile, unseen: Unseen, kind: str, glob: str) -> Iterator[str]:
    if kind == "calls" and glob == "*" and unseen.names:
        yield f"calls of {_EARLIER} were not counted: {_list_matches(unseen.names, glob)}"
    if kind != "calls" and glob == "*":
        return
    if kind != "compilations" and (names := _list_matches(unseen.callees, glob)):
        yield f"{kind} of {names} leave out any calls from {_EARLIER}"

    rows = profile.rows(filter=glob)
    for row in rows if kind == "signatures" else ():
        if row["calls"] is None:
            yield f"signatures of {row['name']} may be too few: {_say_why_unseen(row)}"
    # It is the point of some budgets that a function does not run, or is not compiled. Only a look
    # at the functions that exist tells that from a name that is misspelt.
    if not rows and not fnmatch.filter(blind_spots.list_jitted_names() | unseen.names, glob):
        yield f"the budget of {kind} is for {glob!r}, and no jitted function has such a name"


def _say_why_unseen(row: dict[str, Any]) -> str:
    return str(row["skipped"] or "it was inlined")


def _select(profile: Profile, view: str, glob: str) -> list[dict[str, Any]]:
    """Outside jit, each of JAX's operations is a function too. They count only by name."""
    rows = profile.rows(view, filter=glob)
    return [row for row in rows if glob != "*" or "/jax/_src/" not in (row["file"] or "")]


def _check_compilations(profile: Profile, glob: str, limit: int) -> Iterator[str]:
    # A load from the cache counts too, or a warm cache would hide a new signature.
    rows = [row for row in _select(profile, "compilations", glob) if not row["part"]]
    if len(rows) > limit:
        what = "compilations" if glob == "*" else f"compilations of {glob}"
        yield f"{what}: {len(rows)}, over the budget of {limit}"
        for row in rows[:_SHOWN]:
            yield f"  {row['name']}{row['signature']}  {row['reason'] or ''}".rstrip()


def _check_signatures(profile: Profile, glob: str, limit: int) -> Iterator[str]:
    # A label or a kernel is no signature. What was compiled would depend on the tests before.
    rows = _select(profile, "signatures", glob)
    rows = [row for row in rows if row["signature"].startswith("(") and row["calls_seen"]]
    for (name, file, line), count in Counter(
        (r["name"], r["file"], r["line"]) for r in rows
    ).items():
        if count > limit:
            yield f"signatures of {name}: {count}, over the budget of {limit}"
            own = [r for r in rows if (r["name"], r["file"], r["line"]) == (name, file, line)]
            yield from (f"  {name}{row['signature']}" for row in own[:_SHOWN])


def _check_calls(profile: Profile, glob: str, limit: int) -> Iterator[str]:
    for row in profile.rows(filter=glob):
        if row["calls_seen"] > limit:
            yield f"calls of {row['name']}: {row['calls_seen']:,}, over the budget of {limit:,}"
        elif row["calls"] is None:
            yield f"calls of {row['name']} cannot be counted: {_say_why_unseen(row)}"


_CHECKS = {
    "compilations": _check_compilations,
    "signatures": _check_signatures,
    "calls": _check_calls,
}
