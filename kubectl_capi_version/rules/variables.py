"""A Cluster's variables against its class's definitions."""

from collections.abc import Iterator

from kubectl_capi_version.rules.change import Change, Problem
from kubectl_capi_version.rules.rule import rule


@rule("variable-required", admission=True)
def required_variables_are_set(change: Change) -> Iterator[Problem]:
    """A Cluster must set each variable that its class requires and gives no default for.

    Until it does, every edit of that Cluster is refused.
    """
    cluster = change.after
    for name, definition in (
        cluster.cluster_class.variables.items() if cluster.cluster_class else ()
    ):
        if (
            definition.required
            and "default" not in definition.schema
            and name not in cluster.variables
        ):
            yield Problem(
                cluster.topology_place.at("variables"),
                f"{cluster.class_key} requires the variable {name}, which {cluster.name} "
                "does not set.",
            )
