"""What a profile's rows cannot say: which functions it cannot see, and which exist at all.

A budget needs both, or one for such a name would pass for ever. The profile's warnings name only
the first few functions, so the names come from the hosts.
"""

import json

from jitscope._api import Profile
from jitscope._run import hosts
from jitscope._run.hosts import Unseen

#: The warnings that tell no more than Unseen and the profile's rows do.
_COVERED = ("earlier_ufuncs", "earlier_options")


def find_unseen() -> Unseen:
    """Call it as soon as the profile has started."""
    found = [host.unseen for host in hosts.registered]
    names = frozenset(name for each in found for name in each.names)
    return Unseen(names, frozenset(name for each in found for name in each.callees))


def list_jitted_names() -> set[str]:
    return {name for host in hosts.registered for name in host.list_names()}


def list_other_warnings(profile: Profile) -> list[str]:
    """Return the warnings that those names do not cover."""
    records = profile._contents().splitlines(keepends=True)
    return Profile(b"".join(each for each in records if not _is_covered(each))).warnings


def _is_covered(record: bytes) -> bool:
    if not record.startswith(b'{"type":"warning"'):
        return False
    said = json.loads(record)["text"]
    return isinstance(said, list) and said[0]["code"] in _COVERED
