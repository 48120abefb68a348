"""The control planes and pools that need more than the contract. A new one needs one line."""

from kubectl_capi_version.model.objects import Key
from kubectl_capi_version.model.provider import Provider

_AZURE_BUSY = ("Creating", "Updating")

PROVIDERS = {
    "KubeadmControlPlane": Provider(refuses_jumps=True),
    "AWSManagedControlPlane": Provider("EKSControlPlaneUpdating", by_minor=True),
    "ROSAControlPlane": Provider("ROSAControlPlaneUpgrading", openshift=True),
    "AzureManagedControlPlane": Provider(
        "ManagedClusterRunning", _AZURE_BUSY, status_fields=("autoUpgradeVersion", "version")
    ),
    "GCPManagedControlPlane": Provider(
        "GKEControlPlaneUpdating",
        older_spec_field="controlPlaneVersion",
        status_fields=("version", "currentVersion"),
    ),
    "K0sControlPlane": Provider(in_place=True, refuses_jumps=True),
    "K0smotronControlPlane": Provider(refuses_jumps=True),
    "AWSMachinePool": Provider(lists_instances=True, image="awsLaunchTemplate.ami.id"),
    "ROSAMachinePool": Provider("RosaMachinePoolUpgrading", openshift=True),
    "AzureMachinePool": Provider(
        lists_instances=True,
        image="template.image.id template.image.computeGallery template.image.marketplace",
    ),
    "AzureManagedMachinePool": Provider("AgentPoolsReady", _AZURE_BUSY),
    "GCPMachinePool": Provider(image="image"),
    "GCPManagedMachinePool": Provider("GKEMachinePoolUpdating"),
}
# AKS through ASO, RKE2, k3s, Talos and Kamaji keep to the contract.
BY_THE_CONTRACT = Provider()


def provider_of(key: Key | None) -> Provider:
    return PROVIDERS.get(key.kind.name, BY_THE_CONTRACT) if key else BY_THE_CONTRACT
