"""The archive, built from a copy of the project and installed by the real krew."""

import configparser
import hashlib
import os
import re
import shutil
import subprocess
import sys
import tarfile
import venv

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from kubectl_capi_version import __version__
from tests.support.fleet import OLD, cluster, entry_of, md, mp
from tests.support.plugin import ROOT
from tests.support.programs import krew_program

URI = "https://releases.invalid/a b&c.tar.gz"


def build(folder, *flags):
    for name in "kubectl_capi_version", "scripts":
        shutil.copytree(ROOT / name, folder / name, copy_function=shutil.copyfile)
    for name in "LICENSE", "krew-manifest.yaml":
        shutil.copyfile(ROOT / name, folder / name)
    subprocess.run([sys.executable, folder / "scripts/krew_archive.py", *flags], check=True)
    (archive,) = (folder / "dist").iterdir()
    return archive


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    return build(tmp_path_factory.mktemp("project"))


def test_a_second_build_has_the_same_bytes_and_the_manifest_says_which(archive, tmp_path):
    assert build(tmp_path, "--uri", URI).read_bytes() == archive.read_bytes()
    spec = yaml.safe_load((tmp_path / "krew-manifest.yaml").read_text())["spec"]
    (platform,) = spec["platforms"]
    assert (spec["version"], platform["uri"]) == (f"v{__version__}", URI)
    assert platform["sha256"] == hashlib.sha256(archive.read_bytes()).hexdigest()


def test_every_dependency_is_there_as_pure_python_with_its_licence(archive):
    with tarfile.open(archive) as members:
        assert all(each.isfile() for each in members)
        names = members.getnames()
        assert not any(members.extractfile(name).read(4) == b"\x7fELF" for name in names)
    carried = {
        found.groups()
        for name in names
        if (found := re.match(r"lib/(\w+)-(.+?)\.dist-info/", name))
    }
    for package, version in carried:
        assert any(
            re.match(rf"lib/{package}-{version}\.dist-info/.*LICEN[SC]E", name) for name in names
        )
    versions = {canonicalize_name(package): version for package, version in carried}
    setup = configparser.ConfigParser()
    setup.read(ROOT / "setup.cfg")
    for requirement in map(Requirement, setup["options"]["install_requires"].split()):
        assert versions[canonicalize_name(requirement.name)] in requirement.specifier


@pytest.fixture
def installed(plugin, archive, programs, provide, tmp_path):
    """The plugin as krew installs it, on a Python with nothing installed."""
    venv.create(tmp_path / "bare", symlinks=True)
    folders = [tmp_path / "krew/bin", tmp_path / "bare/bin", programs, os.defpath]
    plugin.env |= {"PATH": os.pathsep.join(map(str, folders)), "KREW_ROOT": str(tmp_path / "krew")}
    manifest = archive.parents[1] / "krew-manifest.yaml"
    subprocess.run(
        [
            provide(krew_program, "krew"),
            "install",
            f"--manifest={manifest}",
            f"--archive={archive}",
        ],
        env=plugin.env | {"KREW_NO_UPGRADE_CHECK": "1"},
        check=True,
    )
    return plugin


def test_it_works_as_krew_installs_it(api, installed, create, tmp_path):
    objects = create(cluster(md(), mp()))
    (tmp_path / "theirs").mkdir()
    (tmp_path / "theirs/click.py").write_text("raise SystemExit('not this one')")
    installed.env["PYTHONPATH"] = str(tmp_path / "theirs")
    assert installed("--version").out == f"kubectl capi-version v{__version__}\n"
    assert len(installed("status").rows) == 3
    assert yaml.safe_load(installed("status", "-f", ROOT / "examples", "-o", "yaml").out)[
        "clusters"
    ]
    assert installed("pin", "md-0", "--yes").code == 0
    assert entry_of([api.get(objects[0])])["version"] == OLD
    assert list((tmp_path / "krew/store").rglob("kubernetes/client/__pycache__"))

    assert installed("completion").code == 0
    installed.command = ["kubectl", "__complete", "capi-version"]
    assert installed("pin", "").out == "md-0\nmp-0\n:4\n"


def test_a_python_that_is_too_old_is_told_in_one_line():
    pretend = "import runpy, sys; sys.version_info = (3, 9, 1); runpy.run_path(sys.argv[1])"
    command = [sys.executable, "-c", pretend, ROOT / "scripts/launcher"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr.endswith("needs Python 3.10 or later, and python3 is 3.9\n")
