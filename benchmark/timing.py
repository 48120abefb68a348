"""Running one command. This module is small, since a child's peak memory starts at its parent's."""

import os
import subprocess
import threading
import time
from pathlib import Path
from typing import NamedTuple


class Run(NamedTuple):
    seconds: float
    megabytes: float


def run(command, env, folder):
    """What it prints is left in the folder, as `out`."""
    with (folder / "out").open("w") as out, (folder / "err").open("w") as err:
        started = time.perf_counter()
        process = subprocess.Popen(
            ["bash", "-o", "pipefail", "-c", command],
            env=env,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=out,
            stderr=err,
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
    process.returncode = os.waitstatus_to_exitcode(status)
    # A fleet has clusters in mid-upgrade, which rules block.
    assert process.returncode in (0, 3), f"{command}: {(folder / 'err').read_text()}"
    return Run(seconds, usage.ru_maxrss / 1024)


def idle_share(command, env, seconds):
    """The share of a core that a command uses once it has printed its table."""

    def used():
        stat = Path(f"/proc/{process.pid}/stat").read_text()
        return sum(map(int, stat.split()[13:15])) / os.sysconf("SC_CLK_TCK")

    process = subprocess.Popen(command.split(), env=env, stdout=subprocess.PIPE)
    try:
        process.stdout.readline()
        threading.Thread(target=process.stdout.read, daemon=True).start()
        before = used()
        time.sleep(seconds)
        assert process.poll() is None, command
        return (used() - before) / seconds
    finally:
        process.kill()
        process.wait()
