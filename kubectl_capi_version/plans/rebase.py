"""Moving a cluster to another ClusterClass."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from kubectl_capi_version.model.cluster import Cluster, Snapshot
from kubectl_capi_version.model.command import Advice
from kubectl_capi_version.model.errors import NotConcerned
from kubectl_capi_version.model.objects import Key, Place
from kubectl_capi_version.model.paths import Item
from kubectl_capi_version.model.plan import Plan, Story
from kubectl_capi_version.plans.draft import Draft
from kubectl_capi_version.plans.naming import only_cluster
from kubectl_capi_version.plans.values import Assignments, variable_flags, variable_values
from kubectl_capi_version.rules.goals import TemplateGoal
from kubectl_capi_version.schema.cluster_class import read_class


@dataclass(frozen=True)
class RebaseRequest:
    namespace: str | None  # None for that of the class that the cluster has
    name: str
    variables: Assignments
    unset: tuple[str, ...]

    @property
    def flags(self) -> tuple[str, ...]:
        return *variable_flags(self.variables), *(f"--unset={name}" for name in self.unset)


def plan_rebase(snapshot: Snapshot, request: RebaseRequest) -> Plan:
    cluster, _ = only_cluster(snapshot)
    if not cluster.class_key:
        raise NotConcerned(f"{cluster.name} has no ClusterClass, and cannot be given one")
    key = cluster.class_key._replace(
        namespace=request.namespace or cluster.class_key.namespace, name=request.name
    )
    known = read_class(snapshot.inventory, key) if key in snapshot.inventory.objects else None
    unset = {cluster.topology_place.at("variables", Item(name)): None for name in request.unset}
    draft = Draft(snapshot, cluster, TemplateGoal())
    draft.write(
        class_values(cluster, key) | variable_values(cluster, known, request.variables) | unset
    )
    story = Story(
        title=f"Rebase {cluster.name} onto {_address(key, cluster)}",
        outcome=f"{cluster.name} uses {key}.",
        command=cluster.command("rebase", cluster.name, _address(key, cluster), *request.flags),
        afterwards=(rebase_back(cluster, draft.cluster),),
    )
    return draft.finish(story, ())


def class_values(cluster: Cluster, key: Key) -> dict[Place, Any]:
    topology = cluster.topology_place
    if cluster.v1beta1:
        name, namespace = topology.at("class"), topology.at("classNamespace")
    else:
        name, namespace = topology.at("classRef", "name"), topology.at("classRef", "namespace")
    if cluster.class_key and key.namespace == cluster.class_key.namespace:
        return {name: key.name}
    return {
        name: key.name,
        namespace: None if key.namespace == cluster.namespace else key.namespace,
    }


def rebase_back(before: Cluster, after: Cluster) -> Advice:
    assert before.class_key
    command = before.command("rebase", before.name, _address(before.class_key, after))
    return Advice("To go back", command.plus(*_variables_back(before, after)))


def _variables_back(before: Cluster, after: Cluster) -> Iterator[str]:
    changed = (each for each in before.variables.values() if after.variables.get(each.name) != each)
    yield from variable_flags(
        (each.name, each.value if isinstance(each.value, str) else json.dumps(each.value))
        for each in changed
    )
    # Admission writes the new class's defaults into the Cluster as well.
    definitions = after.cluster_class.variables if after.cluster_class else {}
    defaulted = (name for name, each in definitions.items() if "default" in each.schema)
    added = dict.fromkeys([*after.variables, *defaulted])
    yield from (f"--unset={name}" for name in added if name not in before.variables)


def _address(key: Key, cluster: Cluster) -> str:
    beside = cluster.class_key and key.namespace == cluster.class_key.namespace
    return key.name if beside else f"{key.namespace}/{key.name}"
