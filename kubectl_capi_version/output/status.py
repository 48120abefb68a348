"""The status of clusters, as a table or a document."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from kubectl_capi_version.model.cluster import Cluster
from kubectl_capi_version.model.group import Pin
from kubectl_capi_version.model.objects import Raw
from kubectl_capi_version.model.version import Version
from kubectl_capi_version.output.commands import Spell
from kubectl_capi_version.output.documents import document, optional
from kubectl_capi_version.output.findings import finding_entry
from kubectl_capi_version.output.text import Paint, age, printable, table
from kubectl_capi_version.status.running import Evidence, Running
from kubectl_capi_version.status.states import ClusterStatus, GroupStatus, State

_COLOURS = {
    State.BLOCKED.value: "red",
    State.DRIFTED.value: "red",
    State.PINNED.value: "cyan",
    State.CURRENT.value: "green",
}
_WIDE_ONLY = ("SPEC", "SOURCE", "PIN", "OBJECT", "CLASS", "OWNER")
_LONGEST_NOTE = 200

Row = dict[str, str]


@dataclass(frozen=True)
class Layout:
    summary: bool
    wide: bool
    namespaces: bool


def status_rows(statuses: Sequence[ClusterStatus], layout: Layout, now: datetime) -> list[Row]:
    if layout.summary:
        rows = [_cluster_row(each, now) for each in statuses]
    else:
        rows = [_group_row(each.cluster, group, now) for each in statuses for group in each.groups]
    hidden = (*(() if layout.wide else _WIDE_ONLY), *(() if layout.namespaces else ["NAMESPACE"]))
    return [
        {name: printable(cell) for name, cell in row.items() if name not in hidden} for row in rows
    ]


def status_table(rows: Sequence[Row], paint: Paint) -> str:
    def cell(column: str, text: str) -> str:
        return paint(text, _COLOURS.get(text, "yellow")) if column == "STATE" else text

    return table(list(rows[0]), [[cell(*each) for each in row.items()] for row in rows])


def at_rest_line(status: ClusterStatus) -> str:
    cluster = status.cluster
    pinned = [f"{each.group.name} at {each.desired}" for each in status.groups if each.group.pin]
    known = [each for each in status.groups if each.group.key or each.group.managed]
    if unverified := [each.group.name for each in known if each.state is State.UNKNOWN]:
        return (
            f"{cluster.name} is done, says Cluster API. Unverified, since what they run cannot be "
            f"seen: {', '.join(unverified)}."
        )
    if not cluster.version:
        return f"{cluster.name} names no control plane, and none of its workers is changing."
    pins = f"; pinned: {', '.join(pinned)}" if pinned else ""
    return f"{cluster.name} runs {cluster.version}{pins}."


def describe_running(running: Running) -> str:
    counts = _counts(running.nodes)
    return f"{counts} reported" if running.source is Evidence.REPORTED else counts


def describe_ready(groups: Iterable[GroupStatus]) -> str:
    counted = [each.group for each in groups if each.group.wanted is not None]
    if not any(group.observed or group.absent for group in counted):
        return "-"
    ready = sum(group.replicas.ready or 0 for group in counted)
    return f"{ready}/{sum(group.wanted or 0 for group in counted)}"


def _counts(nodes: Mapping[Version, int | None]) -> str:
    parts = (f"{version} ({count})" if count else str(version) for version, count in nodes.items())
    return ", ".join(parts) or "-"


def _group_row(cluster: Cluster, status: GroupStatus, now: datetime) -> Row:
    group = status.group
    return {
        "NAMESPACE": cluster.namespace,
        "CLUSTER": cluster.name,
        "GROUP": group.name,
        "KIND": group.role.value,
        "DESIRED": str(status.desired or "-"),
        "SPEC": str(group.spec or "-"),
        "RUNNING": describe_running(status.running),
        "SOURCE": status.running.source.value,
        "READY": describe_ready([status]),
        "STATE": status.state.value,
        "SINCE": age(status.since, now),
        "PIN": group.pin.mechanism.value if group.pin else "-",
        "OBJECT": str(group.key or "-"),
        "OWNER": str((cluster.owner if group.managed else group.owner) or "-"),
        "NOTE": status.note[:_LONGEST_NOTE],
    }


def _cluster_row(status: ClusterStatus, now: datetime) -> Row:
    cluster, worst = status.cluster, status.worst
    nodes: Counter[Version] = Counter()
    for each in status.groups:
        nodes.update({version: count or 0 for version, count in each.running.nodes.items()})
    note = ": ".join(filter(None, (worst.group.name, worst.note[:_LONGEST_NOTE])))
    return {
        "NAMESPACE": cluster.namespace,
        "CLUSTER": cluster.name,
        "CLASS": cluster.class_key.name if cluster.class_key else "-",
        "GROUPS": str(len(status.groups)),
        "DESIRED": str(cluster.version or "-"),
        "RUNNING": _counts({version: nodes[version] for version in sorted(nodes)}),
        "READY": describe_ready(status.groups),
        "STATE": worst.state.value,
        "SINCE": age(worst.since, now),
        "OWNER": str(cluster.owner or "-"),
        "NOTE": "" if worst.state is State.CURRENT else note,
    }


def status_document(statuses: Sequence[ClusterStatus], gaps: Iterable[str], spell: Spell) -> Raw:
    clusters = [_cluster_entry(each, spell) for each in statuses]
    return document("Status", clusters=clusters, gaps=list(gaps))


def _cluster_entry(status: ClusterStatus, spell: Spell) -> Raw:
    cluster = status.cluster
    return {
        "namespace": cluster.namespace,
        "name": cluster.name,
        "class": cluster.class_key.name if cluster.class_key else None,
        "owner": optional(cluster.owner),
        "desired": optional(cluster.version),
        "state": status.worst.state.value,
        "groups": list(map(_group_entry, status.groups)),
        "findings": [finding_entry(each, spell) for each in status.findings],
    }


def _group_entry(status: GroupStatus) -> Raw:
    group = status.group
    return {
        "name": group.name,
        "kind": group.kind,
        "object": group.key.name if group.key else None,
        "state": status.state.value,
        "desired": optional(status.desired),
        "spec": optional(group.spec),
        "running": {str(version): count for version, count in status.running.nodes.items()},
        "runningSource": status.running.source.value,
        "replicas": group.wanted,
        "ready": group.replicas.ready,
        "since": status.since or None,
        "note": status.note,
        "pin": _pin_entry(group.pin) if group.pin else None,
    }


def _pin_entry(pin: Pin) -> Raw:
    reason = {"reason": pin.reason} if pin.reason else {}
    return {"version": optional(pin.version), "mechanism": pin.mechanism.value, **reason}
