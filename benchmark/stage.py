"""A fleet on a real API server behind a delay, and the same fleet in files."""

import base64
import contextlib
import itertools
import json
import tarfile

import urllib3
import yaml

from benchmark.delay import delayed
from benchmark.fleets import CLASSES
from tests.support import crds
from tests.support.fleet import CORE, manifests
from tests.support.plugin import ROOT, Plugin
from tests.support.scenes import with_variable
from tests.support.server import ApiServer, write_kubeconfig

_PUTS_PER_REQUEST = 100


@contextlib.contextmanager
def staged(fleet, programs, folder, round_trip):
    """Gives the environment in which to run commands, in `folder`."""
    objects = list(fleet.objects())
    _save(objects, folder)
    server = ApiServer(programs, folder)
    try:
        server.start()
        _store(objects, server.etcd)
        server.serve(fleet.api, lambda: _definitions(fleet.api))
        for name in {each["metadata"]["namespace"] for each in objects}:
            server.call("POST", "/api/v1/namespaces", {"metadata": {"name": name}})
        del objects
        with delayed(int(server.url.rpartition(":")[2]), round_trip) as port:
            cluster = {
                "server": f"https://127.0.0.1:{port}",
                "certificate-authority": str(server.certificate),
            }
            config = write_kubeconfig(folder / "config", cluster, {"token": server.token}, "team-0")
            quiet = {"CLUSTERCTL_DISABLE_VERSIONCHECK": "true"}
            yield Plugin(programs, config, folder).env | quiet
    finally:
        server.stop()


def _definitions(api):
    definitions = crds.definitions(api, pin_field=False)
    for each in definitions:
        each["metadata"]["labels"] = {f"{CORE}/{api}": api}  # clusterctl needs the contract
    return definitions


def _store(objects, etcd):
    """Straight into etcd, which takes seconds where the API takes many minutes."""

    def put(item):
        group, about = item["apiVersion"].partition("/")[0], item["metadata"]
        key = f"/registry/{group}/{crds.plural(item['kind'])}/{about['namespace']}/{about['name']}"
        key, value = (base64.b64encode(each.encode()).decode() for each in (key, json.dumps(item)))
        return {"request_put": {"key": key, "value": value}}

    puts = map(put, objects)
    while batch := list(itertools.islice(puts, _PUTS_PER_REQUEST)):
        reply = urllib3.request("POST", f"{etcd}/v3/kv/txn", json={"success": batch}, timeout=60)
        assert reply.status == 200, reply.data


def _save(objects, folder):
    """A dump, a checkout before and after a patch release, and an edit of the class."""
    saved = [o | {"metadata": o["metadata"] | {"managedFields": []}} for o in objects]
    (folder / "dump.json").write_text(
        json.dumps({"apiVersion": "v1", "kind": "List", "items": saved})
    )
    declared = manifests([each for each in saved if not each["kind"].startswith("Machine")])
    for checkout, version in ("main", "v1.30.2"), ("branch", "v1.30.9"):
        (folder / checkout).mkdir()
        for number, each in enumerate(declared):
            if each["kind"] == "Cluster" or each["metadata"]["namespace"] == CLASSES:
                text = yaml.safe_dump(each).replace("v1.30.2", version)
                (folder / checkout / f"{number}.yaml").write_text(text)
    edited = with_variable(declared, "zone", None)
    (folder / "class.yaml").write_text(
        yaml.safe_dump(next(each for each in edited if each["kind"] == "ClusterClass"))
    )
    for archive in sorted(ROOT.glob("dist/*.tar.gz"))[-1:]:
        with tarfile.open(archive) as unpacked:
            unpacked.extractall(folder / "krew", filter="data")
