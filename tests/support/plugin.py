"""Running the plugin as its users do."""

import contextlib
import copy
import io
import json
import os
import pty
import re
import select
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import jsonpatch

from kubectl_capi_version.cli.main import run
from tests.support.fleet import find

ROOT = Path(__file__).parents[2]
PLUGIN = Path(sys.executable).parent / "kubectl-capi_version"
PIPES = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.out, self.err
        return json.loads(self.out)

    @property
    def groups(self):
        (cluster,) = self.json["clusters"]
        return {group["name"]: group for group in cluster["groups"]}

    @property
    def states(self):
        return {name: group["state"] for name, group in self.groups.items()}

    @property
    def findings(self):
        return {(each["rule"], each["severity"]) for each in self.json["findings"]}

    @property
    def blockers(self):
        return {rule for rule, severity in self.findings if severity == "blocker"}

    @property
    def effects(self):
        return {each["group"]: each["machines"] for each in self.json["effects"]}

    @property
    def steps(self):
        return [f"{step['action']} {step['name']}" for step in self.json["steps"]]

    def applied_to(self, objects):
        """A copy of the objects, after the plan's own JSON patches."""
        objects = copy.deepcopy(objects)
        for step in self.json["steps"]:
            if step["action"] == "create":
                objects.append(step["object"])
            elif step["action"] == "patch":
                target = find(objects, step["kind"], step["name"])
                jsonpatch.apply_patch(target, step["patch"], in_place=True)
        return objects

    @property
    def rows(self):
        """A table, as a dict per row."""
        header, *lines = self.out.splitlines()
        starts = [word.start() for word in re.finditer(r"\S+", header)]
        spans = dict(zip(header.split(), map(slice, starts, [*starts[1:], None]), strict=True))
        return [{name: line[span].strip() for name, span in spans.items()} for line in lines]

    def failed(self, code, *words):
        """Assert that it ended with one line, which has these words."""
        assert (self.code, self.out) == (code, ""), self
        (line,) = self.err.splitlines()
        assert all(word in line for word in words), line


def in_process(*words):
    """For commands on files, where a process of its own would only cost time."""
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        code = run([str(word) for word in words])
    return Result(code, out.getvalue(), err.getvalue())


class Plugin:
    """`kubectl capi-version`, with an environment that leads only to the given kubeconfig."""

    def __init__(self, programs, kubeconfig, home):
        self.command = ["kubectl", "capi-version"]
        self.env = {
            "PATH": os.pathsep.join(map(str, [programs, PLUGIN.parent, os.defpath])),
            "KUBECONFIG": str(kubeconfig),
            "HOME": str(home),
        }

    def start(self, *words, env=None, **streams):
        command = [*self.command, *map(str, words)]
        return subprocess.Popen(command, env=self.env | (env or {}), text=True, **PIPES | streams)

    def __call__(self, *words, env=None, seconds=60):
        return finish(self.start(*words, env=env), seconds)

    def paste(self, printed, *more):
        """Run the last command in some output, just as it stands there."""
        command = printed[printed.rindex("kubectl ") :].splitlines()[0]
        line = " ".join([command, *more])
        return finish(subprocess.Popen(line, shell=True, env=self.env, text=True, **PIPES))

    def on_terminal(self, *words, env=None):
        return Terminal(self, words, env)


def finish(process, seconds=60):
    try:
        out, err = process.communicate(timeout=seconds)
    finally:
        process.kill()
    assert "Traceback" not in err, err
    return Result(process.returncode, out, err)


class Terminal:
    def __init__(self, plugin, words, env):
        self.screen = ""
        self._keys, tty = pty.openpty()
        self.process = plugin.start(*words, env=env, stdin=tty, stdout=tty, stderr=tty)
        os.close(tty)

    def _read(self):
        assert select.select([self._keys], [], [], 60)[0], self.screen
        try:
            chunk = os.read(self._keys, 65536)
        except OSError:
            chunk = b""
        self.screen += chunk.decode()
        return chunk

    def expect(self, text):
        while text not in self.screen:
            assert self._read(), self.screen

    def type(self, keys):
        os.write(self._keys, keys.encode())

    def finish(self):
        while self._read():
            pass
        os.close(self._keys)
        return self.process.wait()
