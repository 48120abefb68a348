"""What admission asks of a cluster's version."""

from collections.abc import Iterator

from kubectl_capi_version.rules.change import Change, Problem
from kubectl_capi_version.rules.rule import rule


@rule("version-not-listed", admission=True)
def versions_are_in_the_class_list(change: Change) -> Iterator[Problem]:
    """Where a ClusterClass lists its versions, the cluster's and each pin's must be among them.

    They are compared as strings, so a vendor suffix counts. No annotation turns this off.
    """
    cluster = change.after
    asked = [(pin.place, pin.version) for pin in change.field_pins]
    if cluster.cluster_class and cluster.cluster_class.versions:
        listed = cluster.cluster_class.versions
        for place, version in [(cluster.version_place, cluster.version), *asked]:
            if version and str(version) not in listed:
                yield Problem(
                    place,
                    f"{cluster.cluster_class.key} does not list {version}.",
                    f"It lists {', '.join(listed)}.",
                )


@rule("class-missing", admission=True)
def class_exists(change: Change) -> Iterator[Problem]:
    """A Cluster can be edited only while its ClusterClass exists.

    Where the class cannot be read, this is unchecked, and with it the class's list of versions
    and its variables.
    """
    cluster = change.after
    if cluster.class_key and not cluster.cluster_class:
        yield Problem(
            cluster.topology_place,
            f"{cluster.class_key} "
            + ("does not exist." if cluster.class_absent else "cannot be seen."),
            unchecked=not cluster.class_absent,
        )
