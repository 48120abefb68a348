"""Kubernetes versions, as vendors spell them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import semver

_UPSTREAM_PRERELEASE = re.compile(r"-(alpha|beta|rc)\.\d+")


@dataclass(frozen=True, slots=True)
class Version:
    """`==` asks for the same string. Order ignores the suffix, as Cluster API's admission does."""

    major: int
    minor: int
    patch: int | None = None  # None in a bare minor, which is all that EKS asks for
    suffix: str = ""

    @staticmethod
    @lru_cache(maxsize=1024)
    def parse(text: str) -> Version:
        """Read a version as objects hold it, or raise ValueError."""
        digits = text.removeprefix("v")
        if not re.fullmatch(r"[0-9]+\.[-+.\w]+", digits, re.ASCII):
            raise ValueError(text)
        bare = digits.count(".") == 1
        parsed = semver.Version.parse(f"{digits}.0" if bare else digits)
        if bare:
            return Version(parsed.major, parsed.minor)
        suffix = digits.removeprefix(str(parsed.finalize_version()))
        return Version(parsed.major, parsed.minor, parsed.patch, suffix)

    @staticmethod
    def typed(text: str) -> Version:
        """Read a version as people type it, or raise ValueError."""
        return Version.parse(re.sub(r"^V", "v", text.strip()))

    @staticmethod
    def read(text: str) -> Version | None:
        try:
            return Version.parse(text)
        except ValueError:
            return None

    @property
    def bare(self) -> Version:
        return Version(self.major, self.minor)

    @property
    def without_build(self) -> Version:
        return Version(self.major, self.minor, self.patch, self.suffix.partition("+")[0])

    def spelled_like(self, other: Version | None) -> Version:
        """This release, with the vendor suffix of another."""
        vendor = other.suffix.removeprefix(other._prerelease) if other else ""
        return Version(self.major, self.minor, self.patch, vendor)

    @property
    def series(self) -> tuple[int, int]:
        return self.major, self.minor

    @property
    def numbers(self) -> tuple[int, int, int]:
        return self.major, self.minor, self.patch or 0

    def same_release(self, other: Version) -> bool:
        """Whether both are the same Kubernetes, whichever vendor built it."""
        if self.patch is None or other.patch is None:
            return self.series == other.series
        return self.numbers == other.numbers and self._prerelease == other._prerelease

    @property
    def _prerelease(self) -> str:
        found = _UPSTREAM_PRERELEASE.match(self.suffix)
        return found[0] if found else ""

    @property
    def vendor(self) -> str:
        """Its suffix, without what changes from build to build."""
        return re.sub(r"\d+", "", self.suffix.removeprefix(self._prerelease))

    @property
    def rank(self) -> tuple[tuple[int, int, int], str, list[int]]:
        """A key that sorts pre-releases before their release, and builds by their numbers."""
        stage = self._prerelease.partition(".")[0] or "release"
        return self.numbers, stage, [int(each) for each in re.findall(r"\d{1,18}", self.suffix)]

    def precedes(self, other: Version) -> bool:
        """Whether it is a lower release, or an earlier build of the same vendor's."""
        same_vendor = self.vendor == other.vendor and None not in (self.patch, other.patch)
        return self.rank < other.rank if same_vendor else self < other

    def __lt__(self, other: Version) -> bool:
        if self.patch is None or other.patch is None:
            return self.series < other.series
        return self.numbers < other.numbers

    def __str__(self) -> str:
        patch = "" if self.patch is None else f".{self.patch}"
        return f"v{self.major}.{self.minor}{patch}{self.suffix}"


def of_own_minor(versions: Sequence[Version], current: Version | None) -> Version | None:
    """The only version, or of several the one in the minor that a cluster is on."""
    if len(versions) == 1:
        return versions[0]
    return next((each for each in versions if current and each.series == current.series), None)
