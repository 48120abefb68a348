import itertools
import json
import os
import signal

import pytest

from tests.support import crds
from tests.support.plugin import Plugin, in_process
from tests.support.programs import kubernetes_programs
from tests.support.relay import Relay
from tests.support.server import ApiServer, write_kubeconfig

FLAVOURS = {
    "pinning": lambda: crds.definitions("v1beta2", pin_field=True),
    "v1beta2": lambda: crds.definitions("v1beta2", pin_field=False),
    "v1beta1": lambda: crds.definitions("v1beta1", pin_field=False),
    "nothing": list,
}


def pytest_configure(config):
    # A background job ignores SIGINT, and the plugin would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    config.addinivalue_line("markers", "serves(flavour): the CRDs that the API server has")


def _flavour(item):
    marker = item.get_closest_marker("serves")
    return marker.args[0] if marker else "pinning"


def pytest_collection_modifyitems(items):
    """Keep the tests of each flavour together, since swapping CRDs takes seconds."""
    items.sort(key=_flavour)


@pytest.fixture(scope="session")
def provide():
    """Get something that a machine may lack. Without it tests skip, but in CI they fail."""

    def provide(get, what):
        try:
            return get()
        except Exception as error:
            if os.environ.get("CI"):
                raise
            pytest.skip(f"{what} cannot be had: {error}")

    return provide


@pytest.fixture(scope="session")
def programs(provide):
    return provide(kubernetes_programs, "kube-apiserver, etcd and kubectl")


@pytest.fixture(scope="session")
def running_server(programs, tmp_path_factory):
    server = ApiServer(programs, tmp_path_factory.mktemp("server"))
    try:
        server.start()
        yield server
    finally:
        server.stop()


@pytest.fixture
def api(running_server, request):
    flavour = _flavour(request.node)
    if flavour in FLAVOURS:
        running_server.serve(flavour, FLAVOURS[flavour])
    return running_server


@pytest.fixture
def namespace(api):
    return api.namespace()


@pytest.fixture
def create(api, namespace):
    def create(objects):
        api.create(objects, namespace)
        return objects

    return create


@pytest.fixture
def plugin(api, namespace, programs, tmp_path):
    """The plugin, as an administrator whose context is in a namespace of this test's own."""
    cluster = {"server": api.url, "certificate-authority": str(api.certificate)}
    config = write_kubeconfig(tmp_path / "kubeconfig", cluster, {"token": api.token}, namespace)
    return Plugin(programs, config, tmp_path)


@pytest.fixture
def relay(api, plugin, namespace, tmp_path):
    """Send the plugin's requests through a relay."""
    with Relay(api) as relay:
        write_kubeconfig(tmp_path / "kubeconfig", {"server": relay.url}, {}, namespace)
        yield relay
        relay.shutdown()


@pytest.fixture
def save(tmp_path):
    numbers = itertools.count()

    def save(objects):
        path = tmp_path / f"objects-{next(numbers)}.json"
        path.write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": objects}))
        return path

    return save


@pytest.fixture
def offline(save):
    """Run a command on these objects, saved to a file."""
    return lambda objects, *words: in_process(*words, "-f", save(objects))


@pytest.fixture
def check(save):
    """Check some objects against the ones before them."""

    def check(old, new, *flags):
        return in_process("check", "-f", save(new), "--against", save(old), "-o", "json", *flags)

    return check
