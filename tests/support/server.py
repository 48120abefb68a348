"""A real kube-apiserver and etcd on loopback."""

import contextlib
import copy
import itertools
import json
import secrets
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import urllib3

from tests.support.crds import plural

CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
RBAC = "rbac.authorization.k8s.io"


# Below the ports that outgoing connections take, one of which could get there before the server.
_PORTS = itertools.count(20_000 + secrets.randbelow(10_000))


def free_port():
    while True:
        with socket.socket() as probe, contextlib.suppress(OSError):
            probe.bind(("127.0.0.1", port := next(_PORTS)))
            return port


def until(ready, what, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := ready()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return result


def path_of(item, named=True):
    about = item["metadata"]
    root = "/api/v1" if item["apiVersion"] == "v1" else f"/apis/{item['apiVersion']}"
    scope = f"/namespaces/{about['namespace']}" if "namespace" in about else ""
    return f"{root}{scope}/{plural(item['kind'])}" + (f"/{about['name']}" if named else "")


def write_kubeconfig(path, cluster, user, namespace=None):
    context = {"cluster": "test", "user": "test"} | ({"namespace": namespace} if namespace else {})
    config = {
        "apiVersion": "v1",
        "kind": "Config",
        "current-context": "test",
        "clusters": [{"name": "test", "cluster": cluster}],
        "users": [{"name": "test", "user": user}],
        "contexts": [{"name": "test", "context": context}],
    }
    path.write_text(json.dumps(config))
    return path


class ApiServer:
    def __init__(self, programs, home):
        self.token = secrets.token_hex(16)
        self.url = f"https://127.0.0.1:{free_port()}"
        self.certificate = home / "certs" / "apiserver.crt"
        self.flavour = None
        self._programs, self._home, self._processes = programs, home, []

    def start(self):
        home, self.etcd = self._home, f"http://127.0.0.1:{free_port()}"
        (home / "tokens.csv").write_text(f"{self.token},admin,admin,system:masters\n")
        signer = home / "signer.key"
        subprocess.run(["openssl", "genrsa", "-out", signer], check=True, capture_output=True)
        self._spawn(
            "etcd",
            f"--data-dir={home}/etcd",
            f"--listen-client-urls={self.etcd}",
            f"--advertise-client-urls={self.etcd}",
            f"--listen-peer-urls=http://127.0.0.1:{free_port()}",
            "--unsafe-no-fsync",
        )
        self.start_api_server()

    def kill_api_server(self):
        process = self._processes.pop()
        process.kill()
        process.wait()

    def start_api_server(self):
        home, signer = self._home, self._home / "signer.key"
        self._spawn(
            "kube-apiserver",
            f"--etcd-servers={self.etcd}",
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            f"--secure-port={self.url.rpartition(':')[2]}",
            f"--cert-dir={home}/certs",
            f"--token-auth-file={home}/tokens.csv",
            "--authorization-mode=RBAC",
            "--endpoint-reconciler-type=none",
            "--service-cluster-ip-range=10.0.0.0/24",
            f"--service-account-issuer={self.url}",
            f"--service-account-key-file={signer}",
            f"--service-account-signing-key-file={signer}",
        )
        until(self._is_ready, f"kube-apiserver, whose log is in {home}")

    def stop(self):
        for process in self._processes:
            process.kill()
            process.wait()

    def _spawn(self, program, *flags):
        with (self._home / f"{program}.log").open("w") as log:
            command = [self._programs / program, *flags]
            self._processes.append(subprocess.Popen(command, stdout=log, stderr=log))

    def _is_ready(self):
        self.http = urllib3.PoolManager(ca_certs=self.certificate, maxsize=8, retries=False)
        try:
            return self.send("GET", "/readyz").status == 200
        except (urllib3.exceptions.HTTPError, OSError):
            return False

    def send(self, method, path, body=None, content="application/json", user=None, **options):
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": content}
        headers |= {"Impersonate-User": user} if user else {}
        data = body if body is None or isinstance(body, bytes) else json.dumps(body)
        return self.http.request(method, self.url + path, body=data, headers=headers, **options)

    def call(self, method, path, body=None, content="application/json"):
        reply = self.send(method, path, body, content)
        assert reply.status < 300, reply.data.decode()
        return reply.json()

    def get(self, item):
        return self.call("GET", path_of(item))

    def patch(self, item, change, subresource=""):
        content = "json-patch" if isinstance(change, list) else "merge-patch"
        return self.call(
            "PATCH", path_of(item) + subresource, change, f"application/{content}+json"
        )

    def serve(self, flavour, definitions):
        """Swap the installed CRDs, with all their objects, unless they are these already."""
        if flavour == self.flavour:
            return
        self.flavour = None
        for installed in self.call("GET", CRDS)["items"]:
            self.call("DELETE", f"{CRDS}/{installed['metadata']['name']}")
        until(lambda: not self.call("GET", CRDS)["items"], "the old CRDs to go")
        for definition in (wanted := definitions()):
            self.call("POST", CRDS, definition)
        for spec in (definition["spec"] for definition in wanted):
            stored = next(version["name"] for version in spec["versions"] if version["storage"])
            path = f"/apis/{spec['group']}/{stored}/{spec['names']['plural']}"
            until(lambda path=path: self.send("GET", path).status == 200, path)
        self.flavour = flavour

    def namespace(self):
        name = f"test-{secrets.token_hex(4)}"
        self.call("POST", "/api/v1/namespaces", {"metadata": {"name": name}})
        return name

    def create(self, objects, namespace):
        """Store objects, with their status, and move the caller's copies to the namespace."""
        for item in objects:
            item["metadata"]["namespace"] = namespace
        with ThreadPoolExecutor(8) as pool:
            distinct = {path_of(item): copy.deepcopy(item) for item in objects}
            list(pool.map(self._create, distinct.values()))

    def _create(self, item):
        for name in "resourceVersion", "uid", "managedFields", "finalizers":
            item["metadata"].pop(name, None)
        if (
            item["kind"].endswith(("Template", "Config"))
            and self.send("GET", path_of(item)).status == 200
        ):
            return  # clusters share them
        made = self.call("POST", path_of(item, named=False), item)
        if "status" in item:
            self.call("PUT", f"{path_of(item)}/status", made | {"status": item["status"]})

    def grant(self, rules, namespace):
        """Make a user who has only these rules, in one namespace. Use it with --as."""
        user = f"user-{secrets.token_hex(4)}"
        about = {"apiVersion": f"{RBAC}/v1", "metadata": {"name": user}}
        binding = {
            "kind": "RoleBinding",
            "roleRef": {"apiGroup": RBAC, "kind": "Role", "name": user},
            "subjects": [{"apiGroup": RBAC, "kind": "User", "name": user}],
        }
        self.create([about | {"kind": "Role", "rules": rules}, about | binding], namespace)
        group, resource, verb = (rules[0][key][0] for key in ("apiGroups", "resources", "verbs"))
        asked = {"namespace": namespace, "group": group, "resource": resource, "verb": verb}
        review = {"spec": {"user": user, "resourceAttributes": asked}}
        reviews = "/apis/authorization.k8s.io/v1/subjectaccessreviews"
        until(lambda: self.call("POST", reviews, review)["status"]["allowed"], "the role")
        return user
