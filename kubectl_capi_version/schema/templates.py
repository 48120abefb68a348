"""What machines are made from."""

from kubectl_capi_version.model.group import Part, Template
from kubectl_capi_version.model.inventory import Inventory
from kubectl_capi_version.schema.fields import Fields
from kubectl_capi_version.schema.providers import provider_of

# Control planes keep this reference in different places, whatever their API version.
_MACHINE_TEMPLATE_PATHS = (
    ("machineTemplate", "spec", "infrastructureRef"),
    ("machineTemplate", "infrastructureRef"),
    ("infrastructureTemplate",),
    ("infrastructureRef",),
)


def read_template(ref: Fields, inventory: Inventory) -> Template:
    key = ref.target()
    target = Fields.of(inventory, key)
    content = target.under("spec")
    return Template(
        reference=ref.place,
        key=key,
        api_version=ref.text("apiVersion"),
        place=content.place,
        content=content.raw if target.raw else None,
        absent=inventory.lacks(key),
        lack="" if target.raw else inventory.lack_of(key),
    )


def worker_templates(worker: Fields, inventory: Inventory) -> dict[Part, Template]:
    machine = worker.under("spec", "template", "spec")
    refs = {
        Part.INFRASTRUCTURE: machine.under("infrastructureRef"),
        Part.BOOTSTRAP: machine.under("bootstrap", "configRef"),
    }
    return {part: read_template(ref, inventory) for part, ref in refs.items() if ref.raw}


def control_plane_templates(control_plane: Fields, inventory: Inventory) -> dict[Part, Template]:
    """A control plane holds its bootstrap configuration itself."""
    spec, templates = control_plane.under("spec"), {}
    refs = (spec.under(*path) for path in _MACHINE_TEMPLATE_PATHS)
    if ref := next((each for each in refs if each.raw), None):
        templates[Part.INFRASTRUCTURE] = read_template(ref, inventory)
    key = control_plane.place.key
    sections = provider_of(key.kind.name).bootstrap.split()
    if own := {name: spec.raw[name] for name in sections if name in spec.raw}:
        templates[Part.BOOTSTRAP] = Template(spec.place, key, "", spec.place, own)
    return templates
