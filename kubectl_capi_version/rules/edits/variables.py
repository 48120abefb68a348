"""A Cluster's variables against its class's definitions.

Admission checks them when a Cluster is written, and never when its class is. So a class's edit
can leave every later edit of its Clusters refused.
"""

from collections.abc import Iterator

from kubectl_capi_version.model.cluster_class import ClusterClass
from kubectl_capi_version.model.finding import Severity
from kubectl_capi_version.model.group import Variable
from kubectl_capi_version.model.objects import Place
from kubectl_capi_version.rules.change import Change
from kubectl_capi_version.rules.problem import UNCHECKED, Problem
from kubectl_capi_version.rules.rule import rule
from kubectl_capi_version.schema.values import blind_spots, misfit


@rule("variable-required", admission=True)
def required_variables_are_set(change: Change) -> Iterator[Problem]:
    """A Cluster must set each variable that its class requires and gives no default for.

    Until it does, it is not reconciled and every edit of it is refused.
    """
    cluster, cluster_class = change.after, change.after.cluster_class
    for name, definition in cluster_class.variables.items() if cluster_class else ():
        needed = definition.required and "default" not in definition.schema
        if needed and name not in cluster.variables:
            yield _problem(
                change,
                cluster.topology_place.at("variables"),
                definition.place,
                f"{cluster.class_key} requires the variable {name}, which {cluster.name} "
                "does not set.",
            )


@rule("variable-undefined", admission=True)
def variables_are_defined(change: Change) -> Iterator[Problem]:
    """A Cluster can set only the variables that its class defines.

    So a variable that is set anywhere cannot be removed from the class.
    """
    for cluster_class, variable in _variables(change):
        if variable.name not in cluster_class.variables and not cluster_class.discovers_variables:
            yield _problem(
                change,
                variable.place,
                cluster_class.place.at("variables"),
                f"{change.after.name} sets the variable {variable.name}, which "
                f"{cluster_class.key} does not define.",
            )


@rule("variable-invalid", admission=True)
def values_fit_their_schemas(change: Change) -> Iterator[Problem]:
    """Each value, with its defaults filled in, must fit its variable's schema."""
    for cluster_class, variable in _variables(change):
        definition = cluster_class.variables.get(variable.name)
        if definition and (why := misfit(variable.name, variable.value, definition.schema)):
            message = f"A variable of {change.after.name} does not fit {cluster_class.key}: {why}."
            yield _problem(change, variable.place, definition.place, message)


@rule("variable-unchecked", admission=True)
def changed_variables_can_be_checked(change: Change) -> Iterator[Problem]:
    """What only the server can check of a new value, or a new definition, is never passed here.

    That is a CEL rule, a format or pattern that is Go's own, and any variable that an external
    patch defines.
    """
    before, cluster = change.before, change.after
    earlier = before.cluster_class.variables if before and before.cluster_class else {}
    for cluster_class, variable in _variables(change):
        definition = cluster_class.variables.get(variable.name)
        same = before and variable in before.all_variables and not change.rebased
        if same and earlier.get(variable.name) == definition:
            continue
        external = "an external patch may define it" if cluster_class.discovers_variables else ""
        why = next(blind_spots(variable.value, definition.schema), "") if definition else external
        if why:
            message = f"The variable {variable.name} of {cluster.name} is not checked: {why}."
            yield _problem(change, variable.place, cluster_class.place, message, UNCHECKED)
    new_class = cluster.cluster_class
    if not (new_class and new_class.discovers_variables):
        return
    if not before or change.rebased or new_class.key in change.written:
        message = f"An external patch of {new_class.key} may require variables of {cluster.name}."
        yield _problem(
            change, cluster.topology_place, new_class.place.at("patches"), message, UNCHECKED
        )


def _variables(change: Change) -> Iterator[tuple[ClusterClass, Variable]]:
    if cluster_class := change.after.cluster_class:
        yield from ((cluster_class, variable) for variable in change.after.all_variables)


def _problem(
    change: Change,
    in_cluster: Place,
    in_class: Place,
    message: str,
    severity: Severity | None = None,
) -> Problem:
    place, cluster_class = change.blame(in_cluster, in_class), change.after.cluster_class
    admitted = place is in_class or not (cluster_class and cluster_class.ready)
    return Problem(place, message, severity=severity, admitted=admitted)
