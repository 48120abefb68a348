"""Edits of manifests, each as a function from objects to objects."""

import copy

from tests.support.fleet import content, edited, merge, topology


def to(version, **more):
    return lambda objects: edited(objects, "Cluster", topology(version=version) | more)


def plain_to(version):
    return lambda objects: edited(objects, "KubeadmControlPlane", {"spec": {"version": version}})


def worker_to(version):
    return lambda objects: edited(objects, "MachineDeployment", content(version=version))


def of_class(**spec):
    return lambda objects: edited(objects, "ClusterClass", {"spec": spec})


def changing(part, change):
    def edit(objects):
        merge(part(objects := copy.deepcopy(objects)), change)
        return objects

    return edit


def rebase(name):
    return lambda objects: edited(objects, "Cluster", topology(classRef={"name": name}))
