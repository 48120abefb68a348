"""What the plugin knows of a provider's kind, beyond Cluster API's contract."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Provider:
    # The condition that shows an update under way: by being true, or by having one of the reasons.
    updating: str = ""
    updating_reasons: tuple[str, ...] = ()
    older_spec_field: str = ""  # where its version stood before `spec.version`
    status_fields: tuple[str, ...] = ("version",)  # what it runs: the first that is set
    by_minor: bool = False  # the cloud chooses the patch release, for the workers too
    openshift: bool = False  # its versions take no `v`, and no kubelet has them
    in_place: bool = False  # it upgrades its nodes in place, unless told otherwise
    refuses_jumps: bool = False  # its own webhook refuses to skip a minor
    lists_instances: bool = False  # its status.instances has each kubelet's version
    image: str = ""  # the field that names its image, then any other ways in which to name one
    bootstrap: str = "kubeadmConfigSpec"  # the fields of a control plane that configure its nodes
