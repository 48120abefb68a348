"""Generated fleets, with objects as large as Cluster API's controllers leave them."""

import json
import uuid
from dataclasses import dataclass

from tests.support.fleet import (
    BOOTSTRAP,
    CORE,
    INFRA,
    NEW,
    OLD,
    cluster,
    condition,
    cp,
    find,
    md,
    merge,
    topology,
)
from tests.support.scenes import with_other_class, with_variable

CLASSES = "classes"
# As measured on real controllers: bytes of JSON, and conditions.
REAL_SIZES = {
    "Cluster": (9000, 17),
    "KubeadmControlPlane": (8200, 13),
    "MachineDeployment": (6500, 9),
    "MachineSet": (6600, 7),
    "Machine": (6900, 10),
}


@dataclass(frozen=True)
class Fleet:
    clusters: int
    machines: int = 20
    groups: int = 2
    api: str = "v1beta2"
    upgrading_every: int = 10
    per_namespace: int = 10

    def objects(self):
        """The class that all share, and then each cluster."""
        objects = with_variable(cluster(namespace=CLASSES, api=self.api), "region", None)
        yield from (each for each in with_other_class(objects) if _is_shared(each))
        for number in range(self.clusters):
            first = number % self.per_namespace == 0
            for each in self._cluster(number):
                if not _is_shared(each):
                    yield _grown(_linked(each))
                elif first and each["kind"] != "ClusterClass":
                    yield each

    def _cluster(self, number):
        # The first is left settled, for the plans that are timed on it.
        upgrading = number > 0 and (number + 1) % self.upgrading_every == 0
        size, odd = divmod(self.machines - 3, self.groups)
        workers = [md(f"md-{at}", replicas=size + (at < odd)) for at in range(self.groups)]
        if upgrading:
            workers[0].nodes = [NEW, *[OLD] * (workers[0].replicas - 1)]
        objects = cluster(
            cp(replicas=3),
            *workers,
            name=f"c{number}",
            namespace=f"team-{number // self.per_namespace}",
            version=NEW if upgrading else OLD,
            api=self.api,
        )
        old_api = self.api == "v1beta1"
        home = {"classNamespace": CLASSES} if old_api else {"classRef": {"namespace": CLASSES}}
        merge(find(objects, "Cluster"), topology(**home))
        return objects


def _is_shared(item):
    return "labels" not in item["metadata"]


def _linked(item):
    """Add the references by which clusterctl finds and groups things."""
    about = item["metadata"]
    for owner in about.get("ownerReferences", ()):
        owner["controller"] = True
        if owner["kind"] == "KubeadmControlPlane":
            about["labels"][f"{CORE}/control-plane"] = ""
    if item["kind"] in ("Cluster", "Machine"):
        own = {"apiGroup": INFRA, "kind": f"Toy{item['kind']}", "name": about["name"]}
        item["spec"]["infrastructureRef"] = own
    if item["kind"] == "Machine":
        own = {"apiGroup": BOOTSTRAP, "kind": "KubeadmConfig", "name": about["name"]}
        item["spec"]["bootstrap"] = {"configRef": own}
    return item


def _grown(item):
    size, conditions = REAL_SIZES[item["kind"]]
    status = item["status"].get("v1beta2", item["status"])
    status["conditions"] += [
        condition(f"Aspect{at}Healthy", reason=f"Aspect{at}Healthy")
        for at in range(len(status["conditions"]), conditions)
    ]
    item["metadata"]["annotations"] = {"example.com/id": str(uuid.uuid4())}
    owned = {
        "f:status": _owned(item["status"]),
        "f:spec": _owned(item["spec"]),
        "f:conditions": {f'k:{{"type":"{c["type"]}"}}': _owned(c) for c in status["conditions"]},
    }
    entry = {"apiVersion": item["apiVersion"], "fieldsType": "FieldsV1", "fieldsV1": owned}
    item["metadata"]["managedFields"] = [entry | {"manager": "manager", "operation": "Update"}]
    missing = size - len(json.dumps(item, separators=(",", ":")))
    item["status"]["details"] = {
        f"detail{at:03}": "of no interest here" for at in range(missing // 34)
    }
    return item


def _owned(value):
    fields = value.items() if isinstance(value, dict) else ()
    return {f"f:{name}": _owned(inner) for name, inner in fields}
