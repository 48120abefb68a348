#!/usr/bin/env python3
"""Build the krew archive in dist/, and set its version and checksum in krew-manifest.yaml."""

import argparse
import configparser
import gzip
import hashlib
import io
import json
import re
import runpy
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PACKAGE = ROOT / "kubectl_capi_version"
MANIFEST = ROOT / "krew-manifest.yaml"
LOCK = ROOT / "scripts" / "krew-requirements.txt"
LAUNCHER = "kubectl-capi_version"

# One fixed target, so that every machine picks the same wheels. Their native parts are dropped.
TARGET = ["--only-binary=:all:", "--python-version=3.10", "--platform=manylinux2014_x86_64"]
# Later releases bring in aiohttp and all that it needs, which the plugin has no use for.
LEAN_KUBERNETES = "kubernetes<36"


def download(folder: Path, *requirements: str) -> list[Path]:
    pip = [sys.executable, "-m", "pip", "download", "--quiet", f"--dest={folder}"]
    subprocess.run([*pip, *TARGET, *requirements], check=True)
    return sorted(folder.iterdir())


def relock() -> None:
    setup = configparser.ConfigParser()
    setup.read(ROOT / "setup.cfg")
    requirements = setup["options"]["install_requires"].split()
    lines = ["# What the krew archive carries. Renew with: scripts/krew_archive.py --relock"]
    with tempfile.TemporaryDirectory() as folder:
        for wheel in download(Path(folder), *requirements, LEAN_KUBERNETES):
            name, version, *_ = wheel.name.split("-")
            lines.append(f"{name}=={version} --hash=sha256:{sha256(wheel)}")
    LOCK.write_text("\n".join(lines) + "\n")


def contents() -> Iterator[tuple[str, bytes]]:
    yield LAUNCHER, (ROOT / "scripts" / "launcher").read_bytes()
    yield "LICENSE", (ROOT / "LICENSE").read_bytes()
    for source in PACKAGE.rglob("*.py"):
        yield f"lib/{source.relative_to(ROOT).as_posix()}", source.read_bytes()
    with tempfile.TemporaryDirectory() as folder:
        for path in download(
            Path(folder), "--no-deps", "--require-hashes", f"--requirement={LOCK}"
        ):
            with zipfile.ZipFile(path) as wheel:  # its licence is in its dist-info
                for name in wheel.namelist():
                    if not re.search(r"/$|\.so(\.|$)", name):
                        yield f"lib/{name}", wheel.read(name)


def pack(archive: Path) -> None:
    """Leave out all that differs between builds: order, times, owners and the file's own name."""
    tar = io.BytesIO()
    with tarfile.open(fileobj=tar, mode="w", format=tarfile.GNU_FORMAT) as members:
        for name, data in sorted(contents()):
            member = tarfile.TarInfo(name)
            member.size, member.mode = len(data), 0o755 if name == LAUNCHER else 0o644
            members.addfile(member, io.BytesIO(data))
    archive.parent.mkdir(exist_ok=True)
    with archive.open("wb") as file, gzip.GzipFile("", "wb", fileobj=file, mtime=0) as zipped:
        zipped.write(tar.getvalue())


def update_manifest(version: str, archive: Path, uri: str | None) -> None:
    text = MANIFEST.read_text()
    fields = {"version": version, "sha256": sha256(archive)} | ({"uri": uri} if uri else {})
    lines = []
    for line in text.splitlines():
        key = line.partition(":")[0]
        lines.append(f"{key}: {json.dumps(fields[key.strip()])}" if key.strip() in fields else line)
    MANIFEST.write_text("\n".join(lines) + "\n")


def sha256(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--uri", help="the address at which the archive is published")
    parser.add_argument("--relock", action="store_true", help="renew the locked dependencies first")
    arguments = parser.parse_args()
    if arguments.relock:
        relock()
    version = "v" + runpy.run_path(str(PACKAGE / "__init__.py"))["__version__"]
    archive = ROOT / "dist" / "kubectl-capi-version.tar.gz"
    pack(archive)
    update_manifest(version, archive, arguments.uri)
    print(archive)


if __name__ == "__main__":
    main()
