"""Where each provider's machine template names its image. A new provider needs one line."""

import re
from typing import Any

from kubectl_capi_version.model.objects import Raw
from kubectl_capi_version.model.paths import Path, value_at
from kubectl_capi_version.schema.providers import PROVIDERS

# Under spec.template.spec: the field to set, then any other ways in which to name an image.
_IMAGE_FIELDS = {
    "AWSMachineTemplate": "ami.id",
    "AzureMachineTemplate": "image.id image.computeGallery image.sharedGallery image.marketplace",
    "DevMachineTemplate": "backend.docker.customImage",
    "DockerMachineTemplate": "customImage",
    "GCPMachineTemplate": "image imageFamily",
    "HCloudMachineTemplate": "imageName imageURL",
    "HetznerBareMetalMachineTemplate": "installImage.image.url installImage.image.path",
    "Metal3MachineTemplate": "image.url",
    "NutanixMachineTemplate": "image.name image.uuid",
    "OpenStackMachineTemplate": "image.filter.name image.id image.imageRef.name image.filter.tags",
    "ProxmoxMachineTemplate": "templateID",
    "VSphereMachineTemplate": "template imageName",
}
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def image_paths(kind: str) -> list[Path]:
    """The paths under a template's spec, or under that of a provider's pool."""
    if kind in PROVIDERS:
        return [tuple(each.split(".")) for each in PROVIDERS[kind].image.split()]
    return [("template", "spec", *each.split(".")) for each in _IMAGE_FIELDS.get(kind, "").split()]


def image_values(kind: str, content: Raw, image: str) -> dict[Path, Any]:
    """Set the image in the way that the template uses, and remove any other way."""
    paths = image_paths(kind)
    in_use = [path for path in paths if isinstance(value_at(content, path), str | int)]
    # Where an id and a name are both possible, the image itself says which it is.
    by_id = [path for path in paths[1:] if path[-1] == "id"]
    fitting = by_id if _UUID.fullmatch(image) else [path for path in in_use if path not in by_id]
    chosen = (fitting or [path for path in in_use if path not in by_id] or paths)[0]
    numeric = isinstance(value_at(content, chosen), int) and image.isdecimal()
    return dict.fromkeys(paths) | {chosen: int(image) if numeric else image}
