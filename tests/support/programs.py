"""Finding kube-apiserver, etcd and kubectl."""

import asyncio
import os
from pathlib import Path

PACKAGES = ["kubernetes-server=1.34.3", "kubernetes-client=1.34.3", "etcd"]
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "kubectl-capi-version"


def kubernetes_programs():
    """The folder that holds them: KUBEBUILDER_ASSETS, or conda-forge's builds, fetched once."""
    if assets := os.environ.get("KUBEBUILDER_ASSETS"):
        folder = Path(assets)
    else:
        prefix = CACHE / "kubernetes-1.34.3"
        if not (prefix / "complete").exists():
            asyncio.run(_install(prefix))
            (prefix / "complete").touch()
        folder = prefix / "bin"
    for program in "kube-apiserver", "etcd", "kubectl":
        if not (folder / program).exists():
            raise FileNotFoundError(f"{folder} has no {program}")
    return folder


async def _install(prefix):
    import rattler

    records = await rattler.solve(
        ["conda-forge"], PACKAGES, virtual_packages=rattler.VirtualPackage.detect()
    )
    await rattler.install(records, prefix, show_progress=False)
