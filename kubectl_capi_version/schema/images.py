"""Where each provider's machine template names its image. A new provider needs one line."""

from kubectl_capi_version.model.objects import Path

# Under spec.template.spec. Where there are several, the first is the one to set.
_IMAGE_FIELDS = {
    "AWSMachineTemplate": ["ami.id"],
    "AzureMachineTemplate": [
        "image.id",
        "image.computeGallery",
        "image.sharedGallery",
        "image.marketplace",
    ],
    "DevMachineTemplate": ["backend.docker.customImage"],
    "DockerMachineTemplate": ["customImage"],
    "GCPMachineTemplate": ["image", "imageFamily"],
    "HCloudMachineTemplate": ["imageName", "imageURL"],
    "NutanixMachineTemplate": ["image.name", "image.uuid"],
    "OpenStackMachineTemplate": ["image.filter.name", "image.id", "image.imageRef.name"],
    "VSphereMachineTemplate": ["template", "imageName"],
}


def image_paths(kind: str) -> list[Path]:
    """The paths under a template's spec."""
    return [("template", "spec", *field.split(".")) for field in _IMAGE_FIELDS.get(kind, ())]
