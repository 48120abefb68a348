"""Builders of Cluster API objects, shaped as its controllers leave them."""

import copy
from dataclasses import dataclass, field

CORE = "cluster.x-k8s.io"
INFRA, BOOTSTRAP, CONTROL = (f"{p}.{CORE}" for p in ("infrastructure", "bootstrap", "controlplane"))
DEFER = f"topology.{CORE}/defer-upgrade"
HOLD = f"topology.{CORE}/hold-upgrade-sequence"
SKIP = f"machineset.{CORE}/skip-preflight-checks"
UNSAFE = f"unsafe.topology.{CORE}/disable-update-version-check"
MARK = "capi-version/pin"
OLD, PATCHED, NEW = "v1.30.2", "v1.30.9", "v1.31.2"
THEN = "2026-01-01T00:00:00Z"


@dataclass
class Node:
    """A Machine. With no kubelet, it has not joined."""

    asks: str
    kubelet: str | None
    outdated: str = ""
    updating: bool = False


@dataclass
class Group:
    name: str
    kind: str = "MachineDeployment"
    spec: str | None = None  # the cluster's version, unless pinned
    nodes: list | None = None  # versions or Nodes; all at the spec by default
    replicas: int = 2
    has_machines: bool = True
    pin: str | None = None
    entry: dict = field(default_factory=dict)  # merged into its topology entry
    entry_annotations: dict = field(default_factory=dict)
    extra: dict = field(default_factory=dict)  # merged into its object
    preflight: str = ""
    bootstrap: str = "KubeadmConfigTemplate"


def md(name="md-0", **settings):
    return Group(name, **settings)


def mp(name="mp-0", **settings):
    return Group(name, kind="MachinePool", bootstrap="KubeadmConfig", **settings)


def cp(kind="KubeadmControlPlane", replicas=1, **settings):
    return Group("control-plane", kind=kind, replicas=replicas, **settings)


def merge(base, extra):
    """Merge in place, as a JSON merge patch does."""
    for name, value in extra.items():
        if value is None:
            base.pop(name, None)
        elif isinstance(value, dict) and isinstance(base.get(name), dict):
            merge(base[name], value)
        else:
            base[name] = value
    return base


def find(objects, kind, name=None):
    return next(o for o in objects if o["kind"] == kind and name in (None, o["metadata"]["name"]))


def entry_of(objects, name="md-0"):
    workers = find(objects, "Cluster")["spec"]["topology"]["workers"]
    return next(each for listed in workers.values() for each in listed if each["name"] == name)


def annotations_of(item):
    return item.get("metadata", {}).get("annotations", {})


def edited(objects, kind, change, name=None):
    """A copy of the objects, with a change merged into one."""
    objects = copy.deepcopy(objects)
    merge(find(objects, kind, name), change)
    return objects


def manifests(objects):
    """The objects as Git would hold them: without all that controllers make or add."""
    kept = []
    for item in copy.deepcopy(without(objects, "Machine", "MachineSet")):
        about = item["metadata"]
        if not about["name"].endswith("-x7k2p"):
            item["metadata"] = {
                k: about[k] for k in ("name", "namespace", "annotations") if k in about
            }
            item.pop("status", None)
            if "topology" in item["spec"]:
                item["spec"].pop("controlPlaneRef", None)
            kept.append(item)
    return kept


def topology(**settings):
    return {"spec": {"topology": settings}}


def content(**settings):
    return {"spec": {"template": {"spec": settings}}}


def without(objects, *kinds):
    return [each for each in objects if each["kind"] not in kinds]


def condition(kind, true=True, reason="Fine", message="", generation=1):
    return {
        "type": kind,
        "status": str(true),
        "reason": reason,
        "message": message,
        "lastTransitionTime": THEN,
        "observedGeneration": generation,
    }


def cluster(*groups, name="prod", version=OLD, **settings):
    """A cluster's objects, and its class. It has a control plane and md-0 unless given others."""
    return _Builder(name, version, **settings).build(groups)


@dataclass
class _Builder:
    name: str
    version: str
    api: str = "v1beta2"  # as v1.14 writes it; v1beta1 is as v1.10 does
    namespace: str = "default"
    plain: bool = False
    failing: bool = False
    extra: dict = field(default_factory=dict)  # merged into the Cluster
    blueprint: dict = field(default_factory=dict)  # merged into the ClusterClass's spec

    @property
    def old_api(self):
        return self.api == "v1beta1"

    def build(self, groups):
        control_plane = next((g for g in groups if g.name == "control-plane"), cp())
        workers = [g for g in groups if g is not control_plane] or [md()]
        objects = [self.cluster(control_plane, workers)]
        for group in control_plane, *workers:
            objects += self.group(group)
        return [*objects, *self.templates(), *([] if self.plain else [self.cluster_class()])]

    def templates(self):
        kinds = [
            (INFRA, "ToyMachineTemplate", "worker"),
            (INFRA, "ToyMachineTemplate", "control-plane"),
            (INFRA, "ToyMachinePoolTemplate", "worker"),
            (INFRA, "ToyClusterTemplate", "infra"),
            (CONTROL, "KubeadmControlPlaneTemplate", "control-plane"),
            (BOOTSTRAP, "KubeadmConfigTemplate", "worker"),
            (BOOTSTRAP, "KubeadmConfig", "worker"),
        ]
        for group, kind, name in kinds:
            made = self.object(group, kind, name, {"template": {"spec": {"size": "small"}}})
            del made["metadata"]["labels"], made["status"]
            yield made

    def object(self, group, kind, name, spec, status=None, owner=None, labels=None):
        metadata = {"name": name, "namespace": self.namespace, "generation": 1}
        metadata["uid"] = f"{kind}-{name}".lower()
        metadata["creationTimestamp"] = THEN
        metadata["labels"] = {f"{CORE}/cluster-name": self.name, **(labels or {})}
        if owner:
            about = {key: owner["metadata"][key] for key in ("name", "uid")}
            metadata["ownerReferences"] = [
                {"apiVersion": owner["apiVersion"], "kind": owner["kind"], **about}
            ]
        head = {"apiVersion": f"{group}/{self.api}", "kind": kind, "metadata": metadata}
        return head | {"spec": spec, "status": {"observedGeneration": 1, **(status or {})}}

    def newer(self, **status):
        return {"v1beta2": status} if self.old_api else status

    def ref(self, group, kind, name):
        where = {"apiVersion": f"{group}/{self.api}"} if self.old_api else {"apiGroup": group}
        return where | {"kind": kind, "name": name}

    def cluster(self, control_plane, workers):
        spec = {"controlPlaneRef": self.ref(CONTROL, control_plane.kind, self.named(control_plane))}
        status = {}
        if not self.plain:
            chosen = {"class": "standard"} if self.old_api else {"classRef": {"name": "standard"}}
            lists = {}
            for worker in workers:
                lists.setdefault(f"m{worker.kind[1:]}s", []).append(self.entry(worker))
            spec["topology"] = chosen | {"version": self.version, "workers": lists}
            reason = "ReconcileFailed" if self.failing else "ReconcileSucceeded"
            status = self.newer(
                conditions=[condition("TopologyReconciled", not self.failing, reason)]
            )
        return merge(self.object(CORE, "Cluster", self.name, spec, status), self.extra)

    def entry(self, worker):
        entry = {"class": "general", "name": worker.name, "replicas": worker.replicas}
        if worker.entry_annotations:
            entry["metadata"] = {"annotations": dict(worker.entry_annotations)}
        elif self.old_api:
            entry["metadata"] = {}
        return merge(entry | ({"version": worker.pin} if worker.pin else {}), worker.entry)

    def cluster_class(self):
        def ref(group, kind, name):
            target = {"apiVersion": f"{group}/{self.api}", "kind": kind, "name": name}
            return {"ref" if self.old_api else "templateRef": target}

        def worker(infrastructure):
            refs = {
                "bootstrap": ref(BOOTSTRAP, "KubeadmConfigTemplate", "worker"),
                "infrastructure": ref(INFRA, infrastructure, "worker"),
            }
            return [{"class": "general"} | ({"template": refs} if self.old_api else refs)]

        spec = {
            "infrastructure": ref(INFRA, "ToyClusterTemplate", "infra"),
            "controlPlane": ref(CONTROL, "KubeadmControlPlaneTemplate", "control-plane")
            | {"machineInfrastructure": ref(INFRA, "ToyMachineTemplate", "control-plane")},
            "workers": {
                "machineDeployments": worker("ToyMachineTemplate"),
                "machinePools": worker("ToyMachinePoolTemplate"),
            },
        }
        made = self.object(CORE, "ClusterClass", "standard", merge(spec, self.blueprint))
        del made["metadata"]["labels"]
        return made

    def named(self, group):
        return f"{self.name}-{group.name}" + ("" if self.plain else "-x7k2p")

    def group(self, group):
        version = group.spec or group.pin or self.version
        nodes = [version] * group.replicas if group.nodes is None else group.nodes
        nodes = [n if isinstance(n, Node) else Node(n, n) for n in nodes]
        name, status, labels = self.named(group), self.status(group, version, nodes), {}
        if group.name == "control-plane":
            machines = {"infrastructureRef": self.ref(INFRA, "ToyMachineTemplate", "control-plane")}
            template = machines if self.old_api else {"spec": machines}
            spec = {"version": version, "replicas": group.replicas, "machineTemplate": template}
            made = [self.object(CONTROL, group.kind, name, spec, status)]
        else:
            machine = {
                "version": version,
                "bootstrap": {"configRef": self.ref(BOOTSTRAP, group.bootstrap, "worker")},
                "infrastructureRef": self.ref(INFRA, "ToyMachineTemplate", "worker"),
            }
            spec = {"clusterName": self.name, "replicas": group.replicas}
            label = "pool-name" if group.kind == "MachinePool" else "deployment-name"
            own = {} if self.plain else {f"topology.{CORE}/{label}": group.name}
            spec["template"] = {"spec": machine}
            made = [self.object(CORE, group.kind, name, spec, status, labels=own)]
        merge(made[0], group.extra)
        if group.kind == "MachineDeployment":
            labels = {f"{CORE}/deployment-name": name[:63]}
            message = group.preflight and f'("{group.preflight}" preflight check failed)'
            scaling = self.newer(
                conditions=[condition("ScalingUp", bool(message), message=message)]
            )
            made.append(self.object(CORE, "MachineSet", f"{name}-s", {}, scaling, made[0], labels))
        owner = made[-1]
        for number, node in enumerate(nodes if group.has_machines else ()):
            made.append(self.machine(f"{name}-{number}", node, version, owner, labels))
        return made

    def status(self, group, version, nodes):
        joined = [node for node in nodes if node.kubelet]
        current = [node for node in nodes if not self.complaint(node, version)]
        status = {"replicas": len(nodes)} | self.newer(
            readyReplicas=len(joined),
            upToDateReplicas=len(current),
            conditions=[condition("RollingOut", len(current) < len(nodes))],
        )
        if not self.old_api and nodes:
            seen = [node.kubelet or node.asks for node in nodes]
            status["versions"] = [
                {"version": v, "replicas": seen.count(v)} for v in sorted({*seen})
            ]
        if group.kind == "MachinePool" and joined:
            status["nodeRefs"] = [{"name": f"node-{number}"} for number in range(len(joined))]
        if group.name == "control-plane" and nodes:
            status["version"] = min(node.asks for node in nodes)
        if group.name == "control-plane" and joined:
            flag = {"initialization": {"controlPlaneInitialized": True}}
            status |= {"initialized": True} if self.old_api else flag
        return status

    def complaint(self, node, version):
        if node.asks != version:
            return f"* Version {node.asks}, {version} required"
        if node.kubelet not in (None, version) and not self.old_api and not node.outdated:
            return f"* Node.status.nodeInfo.kubeletVersion {node.kubelet}, {version} required"
        return node.outdated

    def machine(self, name, node, version, owner, labels):
        complaint = self.complaint(node, version)
        conditions = [condition("UpToDate", not complaint, message=complaint)]
        status = self.newer(conditions=[*conditions, condition("Updating", node.updating)])
        if node.kubelet:
            status |= {"nodeRef": {"name": name}, "nodeInfo": {"kubeletVersion": node.kubelet}}
        spec = {"clusterName": self.name, "version": node.asks}
        return self.object(CORE, "Machine", name, spec, status, owner, labels)
