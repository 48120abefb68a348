import argparse
import json
import multiprocessing
import statistics
import tempfile
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from tabulate import tabulate

from benchmark import cases, timing
from benchmark.stage import staged
from tests.support.programs import kubernetes_programs


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmark")
    parser.add_argument("fleets", nargs="*", help=f"of {', '.join(cases.FLEETS)}; all by default")
    parser.add_argument("--round-trip", type=float, default=40, help="in milliseconds")
    parser.add_argument("--status-only", action="store_true")
    asked = parser.parse_args()
    multiprocessing.set_start_method("forkserver")
    multiprocessing.set_forkserver_preload([])
    with ProcessPoolExecutor(1) as runner:
        runner.submit(int).result()  # start it while this process is still small
        for name in asked.fleets or cases.FLEETS:
            fleet = cases.FLEETS[name]
            with (
                tempfile.TemporaryDirectory() as folder,
                staged(fleet, kubernetes_programs(), Path(folder), asked.round_trip / 1000) as env,
            ):
                print(f"\n## {name}\n", flush=True)
                Bench(fleet, runner, env, Path(folder)).report(asked.status_only)


class Bench:
    def __init__(self, fleet, runner, env, folder):
        self.fleet, self.runner, self.env, self.folder = fleet, runner, env, folder
        self.outputs = {}

    def run(self, command):
        result = self.runner.submit(timing.run, command, self.env, self.folder).result()
        self.outputs[command] = (self.folder / "out").read_text()
        return result

    def medians(self, commands, rounds):
        """Interleaved, so that a slow moment of the machine falls on all alike."""
        runs = defaultdict(list)
        for _ in range(rounds):
            for name, command in commands.items():
                runs[name].append(self.run(command))
        return {
            name: timing.Run(
                statistics.median(r.seconds for r in each), max(r.megabytes for r in each)
            )
            for name, each in runs.items()
        }

    def report(self, status_only):
        rounds = {1: 7, 100: 3}.get(self.fleet.clusters, 1)
        race, answer = cases.race(self.fleet), f"{cases.OURS} status -A -o json"
        for warm_up in answer, "kubectl get clusters":
            self.run(warm_up)
        times = self.medians(race, rounds)
        assert _kubelets(self.outputs[answer]) == json.loads(self.outputs[race[cases.JQ]])
        ours = times["status"].seconds
        _show([(name, *each, ours / each.seconds) for name, each in times.items()], "ours / this")
        if status_only or self.fleet.api == "v1beta1":
            return
        others = cases.others(self.fleet, (self.folder / "krew").exists())
        times = self.medians(others, min(rounds, 3))
        idle = timing.idle_share(cases.WATCH, self.env, seconds=6 * ours)
        times["upgrade -A 1.30.9 --yes"] = self.run(cases.UPGRADE)
        one = times["status c0"].seconds
        _show([(name, *each, each.seconds / one) for name, each in times.items()], "/ status c0")
        print(f"An idle `status -A -w` uses {idle:.1%} of a core.", flush=True)


def _kubelets(status):
    found = Counter()
    for cluster in json.loads(status)["clusters"]:
        for group in cluster["groups"]:
            found.update({f"{cluster['name']} {v}": n for v, n in group["running"].items()})
    return found


def _show(rows, ratio):
    formats = ("", ".2f", ".0f", ".2f")
    print(
        tabulate(rows, ("", "seconds", "MB", ratio), "github", floatfmt=formats), "\n", flush=True
    )


if __name__ == "__main__":
    main()
