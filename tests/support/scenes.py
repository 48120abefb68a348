"""Edits that several tests make to the builders' objects."""

import copy
import json

from tests.support.fleet import (
    INFRA,
    cluster,
    condition,
    content,
    edited,
    find,
    md,
    merge,
    topology,
    without,
)

# A topology controller that has seen every edit by the time anyone looks.
KEEN = {"status": {"conditions": [condition("TopologyReconciled", generation=999)]}}


def with_variable(objects, name, value, schema=None, **definition):
    """Define a variable in the class, and set it in the Cluster unless its value is None."""
    objects = copy.deepcopy(objects)

    def put(spec, entry):
        spec["variables"] = [each for each in spec.get("variables", []) if each["name"] != name]
        spec["variables"] += [entry] if entry else []

    schema = {"openAPIV3Schema": schema or {"type": "string"}}
    put(find(objects, "ClusterClass")["spec"], {"name": name, "schema": schema, **definition})
    given = None if value is None else {"name": name, "value": value}
    put(find(objects, "Cluster")["spec"]["topology"], given)
    return objects


def class_patch(variable, api="v1beta2", path="/spec/template/spec/size", **matches):
    """A class's patch that sets a field of its workers' machine template from a variable."""
    selector = {
        "apiVersion": f"{INFRA}/{api}",
        "kind": "ToyMachineTemplate",
        "matchResources": matches or {"machineDeploymentClass": {"names": ["gen*"]}},
    }
    operation = {"op": "add", "path": path, "valueFrom": {"variable": variable}}
    return {
        "patches": [
            {"name": "p", "definitions": [{"selector": selector, "jsonPatches": [operation]}]}
        ]
    }


def worker_class(objects):
    return find(objects, "ClusterClass")["spec"]["workers"]["machineDeployments"][0]


def repointed(objects, **settings):
    """Point the class's deployments to "worker-2", which is made only if it is given settings."""
    objects = copy.deepcopy(objects)
    worker_class(objects)["infrastructure"]["templateRef"]["name"] = "worker-2"
    if settings:
        template = copy.deepcopy(find(objects, "ToyMachineTemplate", "worker"))
        objects.append(merge(template, {"metadata": {"name": "worker-2"}} | content(**settings)))
    return objects


def on_aws(objects):
    """The same objects, with one machine template of a provider whose image field is known."""
    kept = [each for each in objects if each["kind"] != "ToyMachineTemplate"]
    text = json.dumps(kept).replace("ToyMachineTemplate", "AWSMachineTemplate")
    shared = text.replace(
        'MachineTemplate", "name": "control-plane"', 'MachineTemplate", "name": "worker"'
    )
    template = find(objects, "ToyMachineTemplate", "worker") | {"kind": "AWSMachineTemplate"}
    return [*json.loads(shared), template | content(ami={"id": "ami-old"})]


def with_other_class(objects, edit=lambda objects: objects, name="other", **metadata):
    """Add a second class: the first, as it is after an edit."""
    edited = edit(objects)
    other = merge(
        copy.deepcopy(find(edited, "ClusterClass")), {"metadata": {"name": name, **metadata}}
    )
    return [*objects, other, *edited[len(objects) :]]


def far_cluster(home="default", **settings):
    """A cluster "far" that uses the class of another namespace."""
    objects = without(cluster(name="far", namespace="far", **settings), "ClusterClass")
    merge(objects[0], topology(classRef={"namespace": home}))
    return objects


def backed_by(objects, kind, api="v1beta2", spec=None, **status):
    """Give the pool an object of its provider's."""
    objects = edited(
        objects, "MachinePool", content(infrastructureRef={"kind": kind, "name": "pool"})
    )
    about = {
        "apiVersion": f"{INFRA}/{api}",
        "kind": kind,
        "metadata": {"name": "pool", "namespace": "default"},
    }
    return [*objects, about | {"spec": spec or {}, "status": status}]


def fleet(*settings):
    """Clusters c0, c1 and so on, of one class."""
    each = [cluster(md(replicas=1), name=f"c{at}", **given) for at, given in enumerate(settings)]
    own = [item for objects in each for item in objects if item["metadata"].get("labels")]
    return own + [item for item in cluster() if not item["metadata"].get("labels")]
