"""These tests need real Cluster API controllers with the in-memory provider, and are slow.

They run only when E2E_KUBECONFIG names a disposable management cluster.
"""

import os

import pytest

from tests.e2e.management import Management
from tests.support.plugin import Plugin


@pytest.fixture
def lab(request, tmp_path):
    kubeconfig = os.environ.get("E2E_KUBECONFIG")
    if not kubeconfig:
        pytest.skip("E2E_KUBECONFIG does not name a disposable management cluster")
    management = Management(Plugin(request.getfixturevalue("programs"), kubeconfig, tmp_path))
    yield management
    management.clean_up()
