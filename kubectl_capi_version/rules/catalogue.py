"""Every rule, by topic. A rule joins by standing in one of these modules."""

from kubectl_capi_version.rules.causes import cluster as whole_cluster
from kubectl_capi_version.rules.causes import groups, machines, rollouts, unexplained
from kubectl_capi_version.rules.edits import (
    classes,
    cluster,
    downgrades,
    gitops,
    pin_admission,
    pins,
    reconciling,
    rotations,
    templates,
    upgrades,
    variables,
    versions,
    workers,
)
from kubectl_capi_version.rules.rule import Rule

TOPICS = {
    title: [each for each in vars(module).values() if isinstance(each, Rule)]
    for title, module in {
        "The cluster": cluster,
        "Versions": versions,
        "Upgrades": upgrades,
        "Downgrades": downgrades,
        "Classes": classes,
        "Reconciling": reconciling,
        "Templates": templates,
        "Rotations": rotations,
        "Variables": variables,
        "The pin field": pin_admission,
        "Pins": pins,
        "Workers": workers,
        "Git": gitops,
        "Causes in the cluster": whole_cluster,
        "Causes in machines": machines,
        "Causes in a rollout": rollouts,
        "Causes in a group": groups,
        "Where no cause is known": unexplained,
    }.items()
}
RULES = {rule.name: rule for rules in TOPICS.values() for rule in rules}
