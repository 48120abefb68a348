"""Finding kube-apiserver, etcd, kubectl and krew."""

import asyncio
import os
import shutil
import subprocess
from pathlib import Path

PACKAGES = ["kubernetes-server=1.34.3", "kubernetes-client=1.34.3", "etcd"]
KREW = "sigs.k8s.io/krew/cmd/krew@v0.4.3"
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "kubectl-capi-version"


def kubernetes_programs():
    """The folder that holds them: KUBEBUILDER_ASSETS, or conda-forge's builds."""
    folder = Path(
        os.environ.get("KUBEBUILDER_ASSETS") or _from_conda_forge("kubernetes-1.34.3", PACKAGES)
    )
    for program in "kube-apiserver", "etcd", "kubectl":
        if not (folder / program).exists():
            raise FileNotFoundError(f"{folder} has no {program}")
    return folder


def krew_program():
    """krew, built from its Go module."""
    folder = CACHE / "krew-0.4.3"
    if not (folder / "krew").exists():
        go = shutil.which("go") or _from_conda_forge("go", ["go-nocgo"]) / "go"
        settings = os.environ | {"GOBIN": str(folder), "CGO_ENABLED": "0"}
        subprocess.run([go, "install", KREW], env=settings, check=True, capture_output=True)
    return folder / "krew"


def _from_conda_forge(name, packages):
    prefix = CACHE / name
    if not (prefix / "complete").exists():
        asyncio.run(_install(prefix, packages))
        (prefix / "complete").touch()
    return prefix / "bin"


async def _install(prefix, packages):
    import rattler

    records = await rattler.solve(
        ["conda-forge"], packages, virtual_packages=rattler.VirtualPackage.detect()
    )
    await rattler.install(records, prefix, show_progress=False)
