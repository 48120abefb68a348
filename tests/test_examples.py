"""Every example in the help and the docs can be pasted."""

import re
import shlex

import pytest
import yaml

from kubectl_capi_version.cli.root import COMMANDS
from tests.support.fleet import cluster, content, edited, manifests, md, mp
from tests.support.plugin import ROOT, in_process
from tests.support.scenes import on_aws, with_other_class

PAGES = [path.read_text() for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))]
HELP = {name: in_process(*name.split(), "--help").out for name in ["", *COMMANDS]}
COMMAND = re.compile(r"^ *kubectl capi-version (.*)", re.MULTILINE)
SESSION = re.compile(r"^\$ kubectl capi-version (.*)\n((?:(?!\$ |```).*\n)*)", re.MULTILINE)

BLOCKS = [block for page in PAGES for block in re.findall(r"```sh\n(.*?)```", page, re.DOTALL)]
EXAMPLES = sorted({each for text in [*HELP.values(), *BLOCKS] for each in COMMAND.findall(text)})
SESSIONS = [each for page in PAGES for each in SESSION.findall(page)]


@pytest.mark.parametrize("name", HELP)
def test_each_help_has_an_example_of_its_own(name):
    assert HELP[name].startswith(f"Usage: kubectl capi-version {name}")
    assert any(each.startswith(name) for each in COMMAND.findall(HELP[name]))


@pytest.mark.parametrize("example", EXAMPLES)
def test_an_example_runs(plugin, create, example, monkeypatch, tmp_path):
    objects = edited(
        on_aws(cluster(md(), mp(), extra={"metadata": {"labels": {"env": "prod", "wave": "1"}}})),
        "AWSMachineTemplate",
        content(instanceType="t3.large"),
    )
    objects = manifests(create(with_other_class(objects, name="standard-v2")))
    for folder in tmp_path / "clusters", tmp_path / "main/clusters":
        folder.mkdir(parents=True)
        (folder / "prod.yaml").write_text(yaml.safe_dump_all(objects))
    monkeypatch.chdir(tmp_path)
    words = shlex.split(example, comments=True)
    # No controller is there to finish a rollout.
    waits = {"--wait", "--for"} & {*words} or (words[0] == "downgrade" and "--dry-run" not in words)
    terminal = plugin.on_terminal(*words, *(["--timeout=0"] if waits else []))
    terminal.type("y\n")
    if "-w" in words:
        terminal.expect("Current")
        terminal.process.terminate()
        assert terminal.finish() == 130
        return
    expected = 3 if "--exit-code" in words else 0
    assert terminal.finish() in (expected, 4 if waits else expected), terminal.screen


@pytest.mark.parametrize(("command", "shown"), SESSIONS, ids=[each[0] for each in SESSIONS])
def test_the_docs_show_real_output(command, shown, monkeypatch):
    monkeypatch.chdir(ROOT)
    assert in_process(*shlex.split(command)).out.strip() == shown.strip()
