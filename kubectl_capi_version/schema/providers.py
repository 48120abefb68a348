"""All that is particular to a provider. A new one needs only its entries here."""

from kubectl_capi_version.model.provider import Provider

_AZURE_BUSY = ("Creating", "Updating")

PROVIDERS = {
    # Control planes. AKS through ASO and Kamaji keep to the contract.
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
    "K0sControlPlane": Provider(in_place=True, refuses_jumps=True, bootstrap="k0sConfigSpec"),
    "K0smotronControlPlane": Provider(refuses_jumps=True),
    "KThreesControlPlane": Provider(bootstrap="kthreesConfigSpec"),
    "RKE2ControlPlane": Provider(
        bootstrap="agentConfig serverConfig files preRKE2Commands postRKE2Commands"
    ),
    "TalosControlPlane": Provider(bootstrap="controlPlaneConfig"),
    # Pools, whose image is under spec.
    "AWSMachinePool": Provider(lists_instances=True, image="awsLaunchTemplate.ami.id"),
    "ROSAMachinePool": Provider("RosaMachinePoolUpgrading", openshift=True),
    "AzureMachinePool": Provider(
        lists_instances=True,
        image="template.image.id template.image.computeGallery template.image.marketplace",
    ),
    "AzureManagedMachinePool": Provider("AgentPoolsReady", _AZURE_BUSY),
    "GCPMachinePool": Provider(image="image"),
    "GCPManagedMachinePool": Provider("GKEMachinePoolUpdating"),
    # Machine templates, whose image is under spec.template.spec.
    "AWSMachineTemplate": Provider(image="ami.id"),
    "AzureMachineTemplate": Provider(
        image="image.id image.computeGallery image.sharedGallery image.marketplace"
    ),
    "DevMachineTemplate": Provider(image="backend.docker.customImage"),
    "DockerMachineTemplate": Provider(image="customImage"),
    "GCPMachineTemplate": Provider(image="image imageFamily"),
    "HCloudMachineTemplate": Provider(image="imageName imageURL"),
    "HetznerBareMetalMachineTemplate": Provider(
        image="installImage.image.url installImage.image.path"
    ),
    "Metal3MachineTemplate": Provider(image="image.url"),
    "NutanixMachineTemplate": Provider(image="image.name image.uuid"),
    "OpenStackMachineTemplate": Provider(
        image="image.filter.name image.id image.imageRef.name image.filter.tags"
    ),
    "ProxmoxMachineTemplate": Provider(image="templateID"),
    "VSphereMachineTemplate": Provider(image="template imageName"),
}
_BY_THE_CONTRACT = Provider()


def provider_of(kind: str) -> Provider:
    return PROVIDERS.get(kind, _BY_THE_CONTRACT)
