"""The order of versions with their suffixes, which parts of Cluster API go by."""

import semver

from kubectl_capi_version.model.version import Version

_UNORDERED = 2


def sorts_above(one: Version, other: Version) -> bool:
    """Build tags that Cluster API cannot order count, whichever way round they are."""
    return _compare(one, other) > 0


def sorts_below(one: Version, other: Version) -> bool:
    return _compare(one, other) < 0


def are_unordered(one: Version, other: Version) -> bool:
    return _compare(one, other) == _UNORDERED


def _compare(one: Version, other: Version) -> int:
    """Cluster API's `Compare`, with build tags."""
    left, right = _semantic(one), _semantic(other)
    if order := left.compare(right):
        return order
    ours, theirs = (each.build.split(".") if each.build else [] for each in (left, right))
    for mine, yours in zip(ours, theirs, strict=False):
        if mine.isdigit() != yours.isdigit():
            return -1 if mine.isdigit() else 1
        if mine.isdigit() and int(mine) != int(yours):
            return -1 if int(mine) < int(yours) else 1
        if not mine.isdigit() and mine != yours:
            return _UNORDERED
    return (len(ours) > len(theirs)) - (len(ours) < len(theirs))


def _semantic(version: Version) -> semver.Version:
    return semver.Version.parse(".".join(map(str, version.numbers)) + version.suffix)
