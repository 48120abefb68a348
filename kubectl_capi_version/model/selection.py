"""Which clusters a command is about."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from kubectl_capi_version.model.cluster import Cluster
from kubectl_capi_version.model.command import Command
from kubectl_capi_version.model.objects import Key

_KEY = r"(?P<key>[A-Za-z0-9][-\w./]*)"
_EXISTS = re.compile(rf"(?P<op>!?)\s*{_KEY}", re.ASCII)
_EQUALS = re.compile(rf"{_KEY}\s*(?P<op>==?|!=)\s*(?P<values>[-\w.]*)", re.ASCII)
_AMONG = re.compile(rf"{_KEY}\s+(?P<op>in|notin)\s*\((?P<values>[-\w.,\s]*)\)", re.ASCII)


@dataclass(frozen=True, slots=True)
class Requirement:
    key: str
    values: frozenset[str] | None  # None where any value will do
    negated: bool

    @staticmethod
    def parse(text: str) -> "Requirement":
        found = _EXISTS.fullmatch(text) or _EQUALS.fullmatch(text) or _AMONG.fullmatch(text)
        if not found:
            raise ValueError(text)
        listed = found.groupdict().get("values")
        values = None if listed is None else frozenset(map(str.strip, listed.split(",")))
        return Requirement(found["key"], values, found["op"] in ("!", "!=", "notin"))

    def met_by(self, labels: Mapping[str, str]) -> bool:
        has = self.key in labels and (self.values is None or labels[self.key] in self.values)
        return has != self.negated


@dataclass(frozen=True, slots=True)
class Selector:
    text: str = ""
    requirements: tuple[Requirement, ...] = ()

    @staticmethod
    def parse(text: str) -> "Selector":
        """Read a label selector, or raise ValueError."""
        parts = re.split(r",(?![^()]*\))", text)
        return Selector(text, tuple(Requirement.parse(part.strip()) for part in parts))


@dataclass(frozen=True, slots=True)
class Selection:
    namespace: str | None  # None for every namespace
    name: str | None = None
    selector: Selector = Selector()
    class_key: Key | None = None

    @staticmethod
    def of(cluster: Cluster) -> "Selection":
        return Selection(cluster.namespace, cluster.name)

    def includes(self, cluster: Cluster) -> bool:
        requirements = self.selector.requirements
        return (
            self.namespace in (None, cluster.namespace)
            and self.name in (None, cluster.name)
            and self.class_key in (None, cluster.class_key)
            and all(cluster.exists and each.met_by(cluster.labels) for each in requirements)
        )

    def command(self, *words: str) -> Command:
        """One of the plugin's commands, for all of these clusters."""
        labels = [f"--selector={self.selector.text}"] if self.selector.text else []
        return Command(self.namespace, (*words, *labels, *([] if self.namespace else ["-A"])))

    @property
    def where(self) -> str:
        return f"in namespace {self.namespace}" if self.namespace else "in any namespace"
