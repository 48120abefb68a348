"""Every rule, by topic. A rule joins by standing in one of these modules."""

from kubectl_capi_version.rules import (
    classes,
    cluster,
    downgrades,
    gitops,
    pin_admission,
    pins,
    rotations,
    templates,
    upgrades,
    variables,
    versions,
    workers,
)
from kubectl_capi_version.rules.causes import cluster as in_the_cluster
from kubectl_capi_version.rules.causes import groups as in_a_group
from kubectl_capi_version.rules.causes import machines as in_machines
from kubectl_capi_version.rules.rule import Rule

TOPICS = {
    title: [each for each in vars(module).values() if isinstance(each, Rule)]
    for title, module in {
        "The cluster": cluster,
        "Versions": versions,
        "Upgrades": upgrades,
        "Downgrades": downgrades,
        "Classes": classes,
        "Templates": templates,
        "Rotations": rotations,
        "Variables": variables,
        "The pin field": pin_admission,
        "Pins": pins,
        "Workers": workers,
        "Git": gitops,
        "Causes in the cluster": in_the_cluster,
        "Causes in machines": in_machines,
        "Causes in a group": in_a_group,
    }.items()
}
RULES = {rule.name: rule for rules in TOPICS.values() for rule in rules}
