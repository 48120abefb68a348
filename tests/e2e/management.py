"""A namespace of a real management cluster, with clusters whose machines exist only in memory."""

import contextlib
import json
import secrets
import subprocess
import time
from types import SimpleNamespace

import urllib3

from tests.support.fleet import BOOTSTRAP, CONTROL, CORE, INFRA, OLD
from tests.support.relay import Relay
from tests.support.server import free_port

MINUTES = 8
JOIN = {"nodeRegistration": {"name": "{{ local_hostname }}"}}
KUBEADM = {"initConfiguration": JOIN, "joinConfiguration": JOIN}


def eventually(ready, what):
    deadline = time.monotonic() + MINUTES * 60
    while not ready():
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(2)


class Management:
    def __init__(self, plugin):
        self._plugin = plugin
        self.namespace = f"e2e-{secrets.token_hex(3)}"
        self.kubectl("create", "namespace", self.namespace)
        served = json.loads(self.kubectl("get", "--raw", f"/apis/{CORE}"))
        self.api = served["preferredVersion"]["version"]

    def kubectl(self, *words, body=None):
        done = subprocess.run(
            ["kubectl", "-n", self.namespace, *words],
            input=json.dumps(body),
            env=self._plugin.env,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    def clean_up(self):
        self.kubectl("delete", "clusters", "--all", "--wait=false")

    def run(self, *words, code=0):
        result = self._plugin(*words, "-n", self.namespace, seconds=MINUTES * 60)
        assert code in (None, result.code), result.out + result.err
        return result

    def start(self, *words, **streams):
        return self._plugin.start(*words, "-n", self.namespace, **streams)

    def paste(self, command):
        """Run a command just as the plugin printed it."""
        subprocess.run(
            command, shell=True, env=self._plugin.env, check=True, stdin=subprocess.DEVNULL
        )

    @contextlib.contextmanager
    def before_first_write(self, act):
        """Give the flags that send the plugin through a relay that acts before it writes."""
        port, pool = free_port(), urllib3.PoolManager(maxsize=8)
        proxy = subprocess.Popen(
            ["kubectl", "proxy", f"--port={port}"], env=self._plugin.env, stdout=subprocess.PIPE
        )
        proxy.stdout.readline()

        def send(method, path, body=None, content="application/json", user=None, **options):
            url = f"http://127.0.0.1:{port}{path}"
            return pool.request(
                method, url, body=body, headers={"Content-Type": content}, **options
            )

        with Relay(SimpleNamespace(send=send)) as relay:
            relay.once(act)
            try:
                yield "--server", relay.url, "--request-timeout=5m"
            finally:
                relay.shutdown()
                proxy.kill()

    def running(self):
        return {name: set(group["running"]) for name, group in self.groups().items()}

    def groups(self):
        return self.run("status", "prod", "-o", "json").groups

    def get(self, *words):
        return json.loads(self.kubectl("get", *words, "-o", "json"))

    def machines_of(self, cluster):
        found = self.get("machines", "-l", f"{CORE}/cluster-name={cluster}")
        return {each["metadata"]["name"] for each in found["items"]}

    def machines(self, group=None):
        """The names of a worker's Machines, or of all."""
        own = self.groups()[group]["object"] if group else None
        selector = ["-l", f"{CORE}/deployment-name={own}"] if own else []
        return {each["metadata"]["name"] for each in self.get("machines", *selector)["items"]}

    def patch_cluster(self, change):
        self.kubectl("patch", "cluster", "prod", "--type=merge", "-p", json.dumps(change))

    def set_version(self, version):
        self.patch_cluster({"spec": {"topology": {"version": version}}})

    def create(self, *objects):
        self.kubectl(
            "create", "-f", "-", body={"apiVersion": "v1", "kind": "List", "items": objects}
        )
        for each in objects:
            if each["kind"] == "Cluster":
                self.run("wait", each["metadata"]["name"])

    def _object(self, group, kind, name, spec):
        head = {"apiVersion": f"{group}/{self.api}", "kind": kind}
        if kind.endswith("Template"):
            spec = {"template": {"spec": spec}}
        return head | {"metadata": {"name": name}, "spec": spec}

    def _templates(self):
        quick = {"provisioning": {"startupDuration": "1s", "startupJitter": "0"}}
        backend = {"inMemory": dict.fromkeys(["vm", "node", "apiServer", "etcd"], quick)}
        return [
            self._object(INFRA, "DevMachineTemplate", "quick", {"backend": backend}),
            self._object(BOOTSTRAP, "KubeadmConfigTemplate", "quick", {"joinConfiguration": JOIN}),
        ]

    def boot_time_patch(self, template):
        """A class's patch that sets how long the control plane's machines take to boot."""
        selector = {
            "apiVersion": f"{INFRA}/{self.api}",
            "kind": "DevMachineTemplate",
            "matchResources": {"controlPlane": True},
        }
        path = "/spec/template/spec/backend/inMemory/vm/provisioning/startupDuration"
        operation = {"op": "replace", "path": path, "valueFrom": {"template": template}}
        return [
            {"name": "boot", "definitions": [{"selector": selector, "jsonPatches": [operation]}]}
        ]

    def plain(self):
        """The objects of a cluster "prod" without a class, with prod-md-0 and prod-md-1."""
        old = self.api == "v1beta1"

        def ref(group, kind, name):
            where = {"apiVersion": f"{group}/{self.api}"} if old else {"apiGroup": group}
            return where | {"kind": kind, "name": name}

        machines = {"infrastructureRef": ref(INFRA, "DevMachineTemplate", "quick")}
        bootstrap = {"configRef": ref(BOOTSTRAP, "KubeadmConfigTemplate", "quick")}
        worker = {"clusterName": "prod", "version": OLD, "bootstrap": bootstrap, **machines}
        control_plane = {"version": OLD, "replicas": 1, "kubeadmConfigSpec": KUBEADM}
        control_plane["machineTemplate"] = machines if old else {"spec": machines}
        infrastructure = self._object(INFRA, "DevCluster", "prod", {"backend": {"inMemory": {}}})
        infrastructure["metadata"]["annotations"] = {
            "e2e": "its controller needs this map to exist"
        }
        refs = {
            "infrastructureRef": ref(INFRA, "DevCluster", "prod"),
            "controlPlaneRef": ref(CONTROL, "KubeadmControlPlane", "prod"),
        }

        def deployment(name):
            labels = {"worker": name}
            template = {"metadata": {"labels": labels}, "spec": worker}
            spec = {"clusterName": "prod", "replicas": 1, "selector": {"matchLabels": labels}}
            return self._object(CORE, "MachineDeployment", name, spec | {"template": template})

        return [
            *self._templates(),
            infrastructure,
            self._object(CONTROL, "KubeadmControlPlane", "prod", control_plane),
            self._object(CORE, "Cluster", "prod", refs),
            *map(deployment, ["prod-md-0", "prod-md-1"]),
        ]

    def with_class(self, **class_spec):
        """The objects of a cluster "prod" with md-0 and md-1, and of its class."""
        old = self.api == "v1beta1"

        def ref(group, kind):
            target = {"apiVersion": f"{group}/{self.api}", "kind": kind, "name": "quick"}
            return {"ref" if old else "templateRef": target}

        machines = ref(INFRA, "DevMachineTemplate")
        worker = {"bootstrap": ref(BOOTSTRAP, "KubeadmConfigTemplate"), "infrastructure": machines}
        class_spec |= {
            "infrastructure": ref(INFRA, "DevClusterTemplate"),
            "controlPlane": ref(CONTROL, "KubeadmControlPlaneTemplate")
            | {"machineInfrastructure": machines},
            "workers": {
                "machineDeployments": [{"class": "w"} | ({"template": worker} if old else worker)]
            },
        }
        workers = [{"class": "w", "name": name, "replicas": 1} for name in ("md-0", "md-1")]
        topology = {"class": "quick"} if old else {"classRef": {"name": "quick"}}
        topology |= {
            "version": OLD,
            "controlPlane": {"replicas": 1},
            "workers": {"machineDeployments": workers},
        }
        return [
            *self._templates(),
            self._object(INFRA, "DevClusterTemplate", "quick", {"backend": {"inMemory": {}}}),
            self._object(
                CONTROL, "KubeadmControlPlaneTemplate", "quick", {"kubeadmConfigSpec": KUBEADM}
            ),
            self._object(CORE, "ClusterClass", "quick", class_spec),
            self._object(CORE, "Cluster", "prod", {"topology": topology}),
        ]
