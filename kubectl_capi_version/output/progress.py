"""A line for each thing that is waited for."""

from collections.abc import Iterator

from kubectl_capi_version.output.status import describe_ready, describe_running
from kubectl_capi_version.status.arrival import Arrival


def progress_lines(arrival: Arrival, namespaces: bool) -> Iterator[str]:
    cluster = arrival.status.cluster
    name = f"{cluster.namespace}/{cluster.name}" if namespaces else cluster.name
    if arrival.awaited:
        yield f"{name}: waiting for {arrival.awaited}"
    for each in arrival.status.groups:
        note = each.note if each.group.fresh else each.note or "its status is not fresh yet"
        parts = f"runs {describe_running(each.running)}", f"{describe_ready([each])} ready", note
        yield f"{name}/{each.group.name}: {each.state.value}; {'; '.join(filter(None, parts))}"


def arrival_line(arrival: Arrival) -> str:
    cluster = arrival.status.cluster
    if unverified := [each.group.name for each in arrival.unverified]:
        return (
            f"Cluster API calls {cluster.name} done. Unverified, since what they run cannot be "
            f"seen: {', '.join(unverified)}."
        )
    groups = arrival.status.groups
    if len(groups) < len(cluster.groups):
        return " ".join(f"{cluster.name}/{each.group.name} runs {each.desired}." for each in groups)
    pinned = [f"{each.group.name} at {each.desired}" for each in groups if each.group.pin]
    return f"{cluster.name} runs {cluster.version}" + (
        f"; pinned: {', '.join(pinned)}." if pinned else "."
    )
