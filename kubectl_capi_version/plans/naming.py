"""From what people type to the group, or the version, that they mean."""

from difflib import get_close_matches

from kubectl_capi_version.model.cluster import Cluster, Snapshot
from kubectl_capi_version.model.command import Advice
from kubectl_capi_version.model.errors import BadUsage, Failure, NotConcerned
from kubectl_capi_version.model.group import Group
from kubectl_capi_version.model.objects import kind_named
from kubectl_capi_version.model.version import Version
from kubectl_capi_version.schema.groups import CONTROL_PLANE

_MOST_SUGGESTIONS = 20
_CONTROL_PLANE_IS_THE_VERSION = (
    "a control plane has no pin: it runs the cluster's version, and only workers stay behind that"
)


def cluster_named_in(address: str) -> str | None:
    """The cluster of CLUSTER/NAME. KIND/NAME, as `kubectl get -o name` prints it, has none."""
    prefix, slash, _ = address.partition("/")
    kind = kind_named(prefix)
    is_kind = kind in ("machinedeployment", "machinepool") or (
        kind.endswith("controlplane") and "." in prefix
    )
    return prefix if slash and prefix and not is_kind else None


def find_group(snapshot: Snapshot, address: str, verb: str, *rest: str) -> tuple[Cluster, Group]:
    """Find the one group that fits. `verb` and `rest` make up the commands to suggest otherwise."""
    groups = [(cluster, group) for cluster in snapshot.clusters for group in cluster.groups]
    fitting = [(cluster, group) for cluster, group in groups if cluster.answers_to(group, address)]
    if len(fitting) == 1:
        return fitting[0]

    def choice(among: list[tuple[Cluster, Group]]) -> tuple[str, list[Advice]]:
        shown = among[:_MOST_SUGGESTIONS]
        some = f" (here are {len(shown)} of {len(among)})" if shown != among else ""
        commands = (
            cluster.command(verb, cluster.address(group), *rest) for cluster, group in shown
        )
        return f"choose one{some}:", [Advice("", each) for each in commands]

    if fitting:
        lead, advice = choice(fitting)
        raise BadUsage(f'"{address}" fits {len(fitting)} groups; {lead}', advice)
    workers = [(cluster, group) for cluster, group in groups if group is not cluster.control_plane]
    near = get_close_matches(address.rpartition("/")[2], {group.name for _, group in workers})
    lead, advice = choice([each for each in workers if each[1].name in near] or workers)
    reasons = [*snapshot.inventory.gaps.values(), lead if advice else "there are no workers here"]
    raise Failure("; ".join([f'no group "{address}"', *reasons]), advice)


def complete_version(typed: Version, cluster: Cluster, current: Version | None) -> Version:
    """Fill in what was left out: the patch from the class's list, the suffix from what is used."""
    listed = cluster.cluster_class.offered if cluster.cluster_class else []
    if typed.patch is None:
        if same_minor := [each for each in listed if each.series == typed.series]:
            return same_minor[-1]
        lister = cluster.class_key or f"{cluster.name} has no ClusterClass, and so"
        raise BadUsage(f"{lister} lists no {typed} release; give a whole version, like {typed}.0")
    if typed.suffix:
        return typed
    known = filter(None, [current, cluster.version, *reversed(listed)])
    return next(
        (each for each in known if each.patch is not None and each.same_release(typed)),
        typed.spelled_like(current),
    )


def find_worker(snapshot: Snapshot, address: str, verb: str, *rest: str) -> tuple[Cluster, Group]:
    if address == CONTROL_PLANE:
        raise BadUsage(_CONTROL_PLANE_IS_THE_VERSION)
    cluster, group = find_group(snapshot, address, verb, *rest)
    if group is cluster.control_plane:
        raise BadUsage(_CONTROL_PLANE_IS_THE_VERSION)
    if group.managed and not group.entry:
        raise Failure(
            f"{group.key} belongs to a topology that cannot be seen, or no longer lists it"
        )
    return cluster, group


def only_cluster(snapshot: Snapshot) -> tuple[Cluster, Version]:
    """The cluster to move, and the version that it has."""
    cluster, *others = snapshot.clusters
    if others:
        namespaces = ", ".join(each.namespace for each in snapshot.clusters)
        raise BadUsage(f"there is a cluster {cluster.name} in each of {namespaces}; choose with -n")
    if not (cluster.version or cluster.control_plane.key or cluster.class_key) and cluster.exists:
        raise NotConcerned(f"{cluster.name} names no control plane, and so has no version")
    if not cluster.version:
        reasons = [*map(str, cluster.all_faults), *snapshot.inventory.gaps.values()]
        raise Failure("; ".join([f"the version of {cluster.name} cannot be read", *reasons]))
    return cluster, cluster.version
