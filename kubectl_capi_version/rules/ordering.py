"""The order of versions with their suffixes, which parts of Cluster API go by."""

import semver

from kubectl_capi_version.model.version import Version


def sorts_above(one: Version, other: Version) -> bool:
    """Cluster API's `Compare` with build tags, above zero. Tags that it cannot order count."""
    return _compare(one, other) > 0


def sorts_below(one: Version, other: Version) -> bool:
    return _compare(one, other) < 0


def _compare(one: Version, other: Version) -> int:
    left, right = _semantic(one), _semantic(other)
    if order := left.compare(right):
        return order
    ours, theirs = (each.build.split(".") if each.build else [] for each in (left, right))
    for mine, yours in zip(ours, theirs, strict=False):
        if mine.isdigit() and yours.isdigit():
            order = int(mine) - int(yours)
        else:
            order = -1 if mine.isdigit() else int(mine != yours)
        if order:
            return order
    return len(ours) - len(theirs)


def _semantic(version: Version) -> semver.Version:
    return semver.Version.parse(".".join(map(str, version.numbers)) + version.suffix)
