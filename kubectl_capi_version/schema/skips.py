"""The annotation that lists the preflight checks that a MachineDeployment skips."""

from collections.abc import Mapping

from kubectl_capi_version.model.cluster_class import ClusterClass
from kubectl_capi_version.model.group import Group
from kubectl_capi_version.model.inventory import Inventory
from kubectl_capi_version.model.version import Version
from kubectl_capi_version.schema.fields import Fields
from kubectl_capi_version.schema.names import SKIP


def checks_in(annotations: Mapping[str, str]) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, annotations.get(SKIP, "").split(","))))


def asked_to_skip(worker: Group, cluster_class: ClusterClass | None) -> tuple[str, ...]:
    """What the topology asks: the worker's own value replaces its class's."""
    if not worker.entry:
        return ()
    inherited = cluster_class and cluster_class.worker(worker.role, worker.entry.worker_class)
    return checks_in(worker.entry.annotations) or checks_in(
        inherited.annotations if inherited else {}
    )


def skipped_checks(
    worker: Group, version: Version | None, cluster_class: ClusterClass | None, inventory: Inventory
) -> tuple[str, ...]:
    """What a worker skips once the controllers have caught up."""
    # The topology's edits do not reach a worker that waits for an upgrade.
    reached = worker.spec in (None, version) or (worker.entry and worker.entry.version)
    asked = asked_to_skip(worker, cluster_class) if reached else ()
    own = asked or checks_in(worker.annotations)
    # The bootstrap template's annotation counts from v1.14, which also brought status.versions.
    if own or not (worker.bootstrap and worker.counts_versions):
        return own
    return checks_in(Fields.of(inventory, worker.bootstrap).strings("metadata", "annotations"))
